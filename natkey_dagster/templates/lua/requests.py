"""What Lua asks of the wiki: arguments, expansions, titles, pages and the time.

Each public method is a request. A ValueError, or one for a wrong type, becomes a Lua error.
"""

from typing import TYPE_CHECKING, NoReturn

from natkey_dagster.templates import brackets
from natkey_dagster.templates.failures import CallError
from natkey_dagster.templates.frames import SPACE, Frame
from natkey_dagster.templates.functions.times import show_time
from natkey_dagster.templates.language import language_of
from natkey_dagster.templates.limits import STEPS_PER_NODE
from natkey_dagster.templates.lua.strings import lua_key
from natkey_dagster.templates.syntax import Part
from natkey_dagster.templates.tags import mark_tags
from natkey_dagster.templates.titles import CANONICAL_NAMES, MODULES, TEMPLATES, Title

if TYPE_CHECKING:
    from natkey_dagster.templates.expander import Expander

NOT_FOUND = "module not found: "

Values = dict[int | str, str]


class Requests:
    def __init__(self, expander: "Expander", frames: list[Frame]) -> None:
        """Lua knows a frame by its place in `frames`."""
        self._expander, self._context, self._frames = expander, expander.context, frames

    def _added(self, frame: Frame) -> int:
        self._frames.append(frame)
        return len(self._frames) - 1

    def argument(self, frame: int, name: str) -> str | None:
        return self._frames[frame].get(name)

    def arguments(self, frame: int) -> Values:
        return {lua_key(name): text for name, text in self._frames[frame].arguments().items()}

    def parent(self, frame: int) -> int | None:
        parent = self._frames[frame].parent
        return self._added(parent) if parent else None

    def child(self, frame: int, title: str | None, values: Values) -> int:
        parent = self._frames[frame]
        named = self._context.namespaces.title(title) if title else parent.title
        return self._added(Frame(self._expander.expand, named, parent, _parts(values)))

    def frame_title(self, frame: int) -> str:
        title = self._frames[frame].title or self._context.page()
        return self._context.namespaces.full_text(title)

    def preprocess(self, frame: int, text: str) -> str:
        self._context.spend(len(text) + STEPS_PER_NODE * (text.count("{{") + text.count("|")))
        tree = brackets.parse(mark_tags(text, is_transcluded=self._frames[frame].title is not None))
        return self._expander.expand(tree, self._frames[frame])

    def transclude(self, frame: int, name: str, values: Values, is_guarded: bool) -> str:
        """On a wiki, a missing template is a Lua error. Unless the module would catch that, the
        call falls back instead, and the table around it is saved."""
        title = self._context.namespaces.title(name, TEMPLATES)
        if title is None or (is_guarded and self._context.follow(title)[1] is None):
            raise ValueError(f'expandTemplate: template "{name}" does not exist')
        target = self._expander.targets.page(title)
        return self._expander.run(target, _parts(values), self._frames[frame])

    def call_function(self, frame: int, name: str, values: Values) -> str:
        words = [values[key] for key in sorted(key for key in values if isinstance(key, int))]
        name, colon, first = name.partition(":")
        first = first if colon else words.pop(0)
        if (target := self._expander.targets.function(name, first.strip(SPACE))) is None:
            raise ValueError(f'callParserFunction: function "{name}" was not found')
        named = [Part(key, text) for key, text in values.items() if isinstance(key, str)]
        parts = [Part(None, word) for word in words] + named
        return self._expander.run(target, parts, self._frames[frame])

    def module(self, name: str, is_compiled: bool) -> str | None:
        """Its text, unless Lua has it already. Either way, the call now depends on it."""
        title = self._context.namespaces.title(name)
        text = self._context.text_of(title) if title and title.namespace == MODULES else None
        if title is None or text is None:
            raise ValueError(NOT_FOUND + (title.canonical if title else name))
        return None if is_compiled else text

    def title(self, text: str, namespace: int | str | None) -> Title | None:
        namespaces = self._context.namespaces
        number = namespaces.number(namespace) if isinstance(namespace, str) else namespace or 0
        if number not in namespaces.names:
            raise ValueError(f"unrecognized namespace {namespace!r}")
        return self._context.page() if text[:1] == "#" else namespaces.title(text, number)

    def page_title(self) -> str:
        return self._context.page().text

    def page(self, namespace: int, name: str) -> tuple[str | None, str | None]:
        """Its text, and the title that it redirects to."""
        text = self._context.text_of(Title(namespace, name))
        target = self._context.redirect_in(text) if text else None
        return text, self._context.namespaces.full_text(target) if target else None

    def site(self) -> tuple[str, str, dict[int, str], dict[int, str]]:
        context = self._context
        return context.language.code, context.server, context.namespaces.names, CANONICAL_NAMES

    def namespace(self, name: str) -> int | None:
        return self._context.namespaces.number(name)

    def show_time(self, code: str, form: str, written: str) -> str:
        try:
            return show_time(form, written, language_of(code), self._context)
        except ValueError:
            raise ValueError("bad argument #2 to 'formatDate': invalid timestamp") from None

    def now(self) -> float:
        return self._context.now().timestamp()

    def give_up(self, reason: str) -> NoReturn:
        """No module can catch this."""
        raise CallError(reason)


def _parts(values: Values) -> list[Part]:
    """Numbered arguments keep their spaces, as if they were written without names."""
    count = next(at for at in range(len(values) + 1) if at + 1 not in values)
    parts = [Part(None, values[at]) for at in range(1, count + 1)]
    others = (key for key in values if not (isinstance(key, int) and 1 <= key <= count))
    return parts + [Part(str(key), values[key]) for key in others]
