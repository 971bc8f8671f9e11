"""The arguments of a call. Each is expanded when it is first asked for, if ever."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from natkey_dagster.templates.context import Context
from natkey_dagster.templates.syntax import Part, Tree
from natkey_dagster.templates.titles import Title

SPACE = " \t\n\r\0\x0b"
"""What MediaWiki trims. A no-break space stays."""

Expand = Callable[[Tree, "Frame"], str]


class Frame:
    """A page while it is expanded, with the arguments that it was called with."""

    __slots__ = ("_expand", "_parts", "_values", "parent", "title")

    def __init__(
        self,
        expand: Expand,
        title: Title | None = None,
        parent: "Frame | None" = None,
        parts: Sequence[Part] = (),
    ) -> None:
        """The article's own frame has no title and no parent."""
        self._expand, self.title, self.parent = expand, title, parent
        self._values: dict[str, str] = {}
        self._parts: dict[str, Part] = {}
        position = 0
        for part in parts:
            if part.name is None:
                position += 1
                self._parts[str(position)] = part
            else:
                self._parts[expand(part.name, parent or self).strip(SPACE)] = part

    def get(self, name: str) -> str | None:
        """Only named arguments are trimmed."""
        value = self._values.get(name)
        if value is None and (part := self._parts.get(name)):
            value = self._expand(part.value, self.parent or self)
            value = self._values[name] = value if part.name is None else value.strip(SPACE)
        return value

    def arguments(self) -> dict[str, str]:
        return {name: self.get(name) or "" for name in self._parts}

    def is_within(self, title: Title) -> bool:
        return self.title == title or (self.parent is not None and self.parent.is_within(title))


class Arguments(NamedTuple):
    """What a parser function is given."""

    first: str
    """What follows the colon."""
    parts: Sequence[Part]
    frame: Frame
    expand: Expand
    context: Context

    def at(self, position: int, default: str = "") -> str:
        """The part after that many pipes, trimmed, with any equals sign in it."""
        return self.text(self.parts[position - 1].whole) if position <= len(self.parts) else default

    def text(self, tree: Tree) -> str:
        return self.expand(tree, self.frame).strip(SPACE)

    def rest(self, position: int = 1) -> Iterator[str]:
        return map(self.at, range(position, len(self.parts) + 1))


Function = Callable[[Arguments], str]
