"""The elements that a page's own style sheets hide.

Selectors of tags, classes and ids are followed, with descendants and children. What any other
selector hides stays visible, so that no text is lost by a guess.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Element = Any

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_BLOCK = re.compile(r"([^{}]*+)([{}]|\Z)")
_ON_SCREEN = re.compile(r"\s*+(?:@media\s++)?(?:all|screen|screen\s*+,\s*+print|)\s*+", re.I)
_DECLARATION = re.compile(r"(?<![\w-])(display|visibility)\s*+:\s*+([\w-]++)\s*+(!)?", re.I)
_SELECTOR = re.compile(r"[\w\s.#>*-]++")
_STEP = re.compile(r"(>?)\s*+([^\s>]++)")
_NAME = re.compile(r"[.#]?[\w-]++")
_STATE = re.compile(r":(?:hover|focus|active|target|checked|:?before|:?after)|::")
_CONDITION = re.compile(r"\[[^\[\]]*+\]|:[\w-]++(?:\([^()]*+\))?")
_ARTICLE = ".mw-parser-output"
"""MediaWiki puts this before an article's selectors, and a saved fragment lacks the element."""
_MAX_STEPS = 8
_MAX_RULES = 50
"""For one tag, class or id. The last ones count."""


class _Rule(NamedTuple):
    weight: tuple[int, ...]
    name: str
    hides: bool
    steps: list[tuple[bool, frozenset[str]]]
    """Whether each is a child of the one before, and the names that it must have."""


def hidden_by_styles(root: Element, elements: Iterable[Element]) -> Iterator[Element]:
    sheets = [each for each in root.iter("style") if _ON_SCREEN.fullmatch(each.get("media", ""))]
    rules: dict[str, list[_Rule]] = defaultdict(list)
    for rule in _rules(dict.fromkeys(sheet.text or "" for sheet in sheets)):
        rules[min(rule.steps[-1][1], default="")].append(rule)
    if not any(rule.hides for some in rules.values() for rule in some):
        return
    for element in elements:
        found = (rule for name in _names(element) for rule in rules.get(name, [])[-_MAX_RULES:])
        hides = {r.name: r.hides for r in sorted(found) if _matches(element, r.steps)}
        if hides and any((hides | _own(element)).values()):
            yield element


def _own(element: Element) -> dict[str, bool]:
    return {name.lower(): False for name, _, _ in _DECLARATION.findall(element.get("style", ""))}


def _rules(sheets: Iterable[str]) -> Iterator[_Rule]:
    blocks = (block for sheet in sheets for block in _blocks(_COMMENT.sub("", sheet)))
    for order, (selectors, body) in enumerate(blocks):
        for name, value, important in _DECLARATION.findall(body):
            hides = value.lower() in ("none", "hidden", "collapse")
            for selector in selectors.split(","):
                conditions = 0
                if not (hides or _STATE.search(selector)):
                    selector, conditions = _CONDITION.subn("", selector)
                if steps := _steps(selector):
                    ids, classes = selector.count("#"), selector.count(".") + conditions
                    weight = bool(important), ids, classes, len(steps), order
                    yield _Rule(weight, name.lower(), hides, steps)


def _blocks(sheet: str) -> Iterator[tuple[str, str]]:
    """Selectors with their declarations, but for those that hold only in print or at some width."""
    opened: list[str] = []
    for text, brace in _BLOCK.findall(sheet):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif brace and opened:
            selectors = opened.pop()
            if len(opened) < _MAX_STEPS and all(map(_ON_SCREEN.fullmatch, opened)):
                yield selectors, text


def _steps(selector: str) -> list[tuple[bool, frozenset[str]]]:
    if not _SELECTOR.fullmatch(selector):
        return []
    written = [step for step in _STEP.findall(selector) if step[1] != _ARTICLE]
    return [
        (bool(child), frozenset(n if n[0] in ".#" else n.lower() for n in _NAME.findall(names)))
        for child, names in written * (len(written) <= _MAX_STEPS)
    ]


def _names(element: Element) -> set[str]:
    classes = ("." + name for name in element.get("class", "").split())
    return {"", element.tag, "#" + element.get("id", ""), *classes}


def _matches(element: Element, steps: list[tuple[bool, frozenset[str]]]) -> bool:
    """Each step to the left takes the nearest ancestor that fits."""
    if not steps[-1][1] <= _names(element):
        return False
    for at in range(len(steps) - 1, 0, -1):
        above = element.iterancestors()
        if steps[at][0]:
            above = [parent] if (parent := element.getparent()) is not None else []
        element = next((each for each in above if steps[at - 1][1] <= _names(each)), None)
        if element is None:
            return False
    return True
