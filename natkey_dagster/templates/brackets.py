"""Parse any text as MediaWiki does, stray brackets and all, in one pass.

Pipes and equals signs belong to the innermost open bracket, be it a call, a link, a heading or
variant markup. Braces pair from the inside, three at a time if they can. What stays open is text.
"""

import re
from dataclasses import dataclass, field

from natkey_dagster.templates.limits import MAX_DEPTH
from natkey_dagster.templates.syntax import CallNode, Node, Parameter, Part, Tree, tree_of
from natkey_dagster.templates.tags import GAP

_OPENERS = r"\{\{+|\[\[|-\{(?!\{)|(?<=\n)=+"
_OUTSIDE = re.compile(r"\{\{+")
_IN_CALL = re.compile(rf"{_OPENERS}|\}}\}}\}}?|[|=]")
_WITHIN = {
    opener: re.compile(f"{_OPENERS}|(?P<closer>{closer})")
    for opener, closer in {"[": r"\]\]", "-": r"\}-", "=": r"\n"}.items()
}
_FLAT_CALL = re.compile(rf"\{{\{{(?:[^{{}}\[\n{GAP}]++|\n(?!=)|\[\[[^{{}}\[\]|=\n]*+\]\])*+\}}\}}")


@dataclass
class _Braces:
    """A run of opening braces, and what has followed it."""

    start: int
    count: int
    parts: list[list[Node]] = field(default_factory=lambda: [[]])
    equals: dict[int, int] = field(default_factory=dict)
    """By part, where the equals sign that names it is among its nodes."""
    inner: list[str] = field(default_factory=list)
    """The first characters of the other brackets that are open within it."""

    @property
    def expects_equals(self) -> bool:
        return not self.inner and len(self.parts) > 1 and len(self.parts) - 1 not in self.equals

    def part(self, at: int) -> Part:
        nodes, equals = self.parts[at], self.equals.get(at)
        if equals is None:
            return Part(None, tree_of(nodes))
        return Part(tree_of(nodes[:equals]), tree_of(nodes[equals + 1 :]))


def parse(text: str, keeps_sources: bool = False) -> Tree:
    """The tree of a text whose tags are already marked."""
    if flat := flat_call(text):
        return [flat._replace(source=text) if keeps_sources else flat]
    stack, done, at = [_Braces(0, 0)], 0, 0
    while match := _marks(stack[-1]).search(text, at):
        top, mark, (start, at) = stack[-1], match[0], match.span()
        if match.lastgroup:
            top.inner.pop()
        elif mark[0] in "[-" or _opens_heading(text, start, mark, top):
            top.inner.append(mark[0])
        elif mark != "=" or top.expects_equals:
            top.parts[-1].append(text[done:start])
            if mark[0] == "}":
                at = start + min(len(mark), top.count)
                _close(stack, text, start, at, keeps_sources)
            else:
                _divide(stack, mark, start)
            done = at
    stack[-1].parts[-1].append(text[done:])
    return tree_of(node for braces in stack for node in _as_text(braces))


def flat_call(text: str) -> CallNode | None:
    """The call that a text is, if it holds nothing that could hide a pipe, as in most cells."""
    if not _FLAT_CALL.fullmatch(text):
        return None
    head, *parts = text[2:-2].split("|")
    return CallNode(head, tuple(map(_flat_part, parts)), False)


def _flat_part(text: str) -> Part:
    name, equals, value = text.partition("=")
    return Part(name, value) if equals else Part(None, text)


def _marks(top: _Braces) -> re.Pattern[str]:
    return _WITHIN[top.inner[-1]] if top.inner else _IN_CALL if top.count else _OUTSIDE


def _opens_heading(text: str, start: int, mark: str, top: _Braces) -> bool:
    return mark[0] == "=" and text[start - 1] == "\n" and (mark != "=" or not top.expects_equals)


def _divide(stack: list[_Braces], mark: str, start: int) -> None:
    top = stack[-1]
    if mark == "|":
        top.parts.append([])
    elif mark == "=":
        top.equals[len(top.parts) - 1] = len(top.parts[-1])
        top.parts[-1].append(mark)
    else:
        stack.append(_Braces(start, len(mark)))


def _close(stack: list[_Braces], text: str, start: int, end: int, keeps_source: bool) -> None:
    closed = stack.pop()
    left = closed.count - (end - start)
    head = tree_of(closed.parts[0])
    node: Node
    if end - start == 3:
        node = Parameter(head, tree_of(closed.parts[1]) if len(closed.parts) > 1 else None)
    else:
        parts = tuple(map(closed.part, range(1, len(closed.parts))))
        starts_line = not left and text[closed.start - 1 : closed.start] == "\n"
        is_kept = keeps_source and len(stack) + left // 2 <= MAX_DEPTH
        source = text[closed.start + left : end] if is_kept else ""
        node = CallNode(head, parts, starts_line, source)
    if left >= 2:
        stack.append(_Braces(closed.start, left))
    stack[-1].parts[-1] += "{" * (left == 1), node


def _as_text(braces: _Braces) -> list[Node]:
    nodes = [node for part in braces.parts for node in ("|", *part)]
    return ["{" * braces.count, *nodes[1:]]
