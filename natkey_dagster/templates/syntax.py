"""The tree of a text in the template language: plain text, calls and parameters."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from natkey_dagster.templates.tags import GAP


class Part(NamedTuple):
    """What follows one of a call's pipes."""

    name: "Tree | None"
    """What stands before its first equals sign, if it has one."""
    value: "Tree"

    @property
    def whole(self) -> "Tree":
        if self.name is None:
            return self.value
        return tree_of([*nodes_of(self.name), "=", *nodes_of(self.value)])


class CallNode(NamedTuple):
    """{{head|part|part}}"""

    head: "Tree"
    parts: tuple[Part, ...]
    starts_line: bool
    source: str = ""
    """Its text, if an article wrote it. Equal sources give equal results."""


class Parameter(NamedTuple):
    """{{{name|default}}}"""

    name: "Tree"
    default: "Tree | None"


Node: TypeAlias = str | CallNode | Parameter
Tree: TypeAlias = str | list[Node]
"""A bare string if it is all plain text, as most arguments are."""


def tree_of(nodes: Iterable[Node]) -> Tree:
    joined: list[Node] = []
    texts: list[str] = []
    for node in nodes:
        if isinstance(node, str):
            texts.append(node)
        else:
            joined += _plain(texts), node
            texts = []
    return [*filter(None, [*joined, _plain(texts)])] if joined else _plain(texts)


def nodes_of(tree: Tree) -> list[Node]:
    return [tree] if isinstance(tree, str) else tree


def _plain(texts: list[str]) -> str:
    return "".join(texts).replace(GAP, "")
