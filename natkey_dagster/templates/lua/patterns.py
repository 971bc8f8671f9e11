"""Lua's patterns as regular expressions, for Unicode text and for searches that could run away.

Lua's own matcher knows only bytes, and cannot be stopped once it backtracks. It gets a subject only
if the worst case is short; `regex` takes the others, with a time limit.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from natkey_dagster.templates.limits import MAX_SECONDS

_ITEM = re.compile(
    r"(?P<position>\(\))|(?P<bracket>[()])|(?P<end>\$\Z)|%b(?P<pair>..)|%(?P<capture>[0-9])"
    r"|%f(?P<frontier>SET)|(?P<single>SET|%[^bf]|[^%\[])(?P<repeat>[*+?-]?)".replace(
        "SET", r"\[\^?+(?:%.|[^%])(?:%.|[^%\]])*+\]"
    ),
    re.S,
)
_SET_ITEM = re.compile(r"%.|.-.|.", re.S)
_BYTE_CLASSES = {
    "a": "A-Za-z", "c": r"\x00-\x1f\x7f", "d": "0-9", "l": "a-z", "p": r"!-/:-@\[-`{-~",
    "s": r"\t-\r ", "u": "A-Z", "w": "0-9A-Za-z", "x": "0-9A-Fa-f", "z": r"\x00",
}  # fmt: skip
_UNICODE_CLASSES = {
    "a": r"\p{L}", "c": r"\p{Cc}", "d": r"\p{Nd}", "l": r"\p{Ll}", "p": r"\p{P}",
    "s": r"\t-\r\p{Z}", "u": r"\p{Lu}", "w": r"\p{L}\p{Nd}", "x": "0-9A-Fa-f０-９Ａ-Ｆａ-ｆ",
    "z": r"\x00",
}  # fmt: skip
_REPEATS = {"": "", "*": "*", "+": "+", "?": "?", "-": "*?"}
_MAX_COMPARISONS = 20_000_000
"""For one call of Lua's matcher: a tenth of a second."""
_MAX_LENGTH = 10_000
_MAX_CAPTURES = 32


class Pattern(NamedTuple):
    expression: Any
    is_anchored: bool
    is_unicode: bool
    captures: list[bool]
    """For each, whether it captures a position."""

    def search(self, text: str, start: int) -> Any:
        """Raises TimeoutError."""
        find = self.expression.match if self.is_anchored else self.expression.search
        return find(text, start, timeout=MAX_SECONDS / 2, concurrent=False)

    def matches(self, text: str) -> Iterator[Any]:
        """After an empty match, mw.ustring looks for a longer one at the same place."""
        if self.is_unicode and not self.is_anchored:
            yield from self.expression.finditer(text, timeout=MAX_SECONDS / 2, concurrent=False)
            return
        start = 0
        while start <= len(text) and (match := self.search(text, start)):
            yield match
            start = len(text) + 1 if self.is_anchored else max(match.end(), match.start() + 1)

    def captured(self, match: Any) -> list[str | int]:
        """The whole match if the pattern captures nothing."""
        return [
            match.start(f"c{at}") + 1 if is_position else match[f"c{at}"]
            for at, is_position in enumerate(self.captures, 1)
        ] or [match[0]]


def longest_safe_subject(pattern: str) -> int:
    """With k repeats, the matcher tries about n^k / k! ways to divide a subject of length n."""
    if len(pattern) > _MAX_LENGTH:
        return -1
    items = list(_ITEM.finditer(pattern))
    repeats = [item["repeat"] or "*" * bool(item["pair"] or item["capture"]) for item in items]
    loops = sum(repeat in ("*", "+", "-") for repeat in repeats) + (pattern[:1] != "^")
    room = math.log(_MAX_COMPARISONS / (len(pattern) + 1)) - repeats.count("?") * math.log(2)
    if room < 0 or loops > _MAX_CAPTURES:
        return -1
    return int(math.exp((room + math.lgamma(loops + 1)) / max(loops, 1))) - loops


@lru_cache(maxsize=2000)
def compiled(pattern: str, is_unicode: bool) -> Pattern:
    """Raises ValueError for a malformed pattern."""
    import regex

    if len(pattern) > _MAX_LENGTH:
        raise ValueError("the pattern is too long")
    classes = _UNICODE_CLASSES if is_unicode else _BYTE_CLASSES
    captures: list[bool] = []
    pieces, at = [], int(pattern.startswith("^"))
    while at < len(pattern) and (item := _ITEM.match(pattern, at)):
        if item[0] in ("(", "()"):
            captures.append(item[0] == "()")
            pieces.append(f"(?P<c{len(captures)}>{item[0][1:]}")
        else:
            pieces.append(_translated(item, classes))
        at = item.end()
    try:
        if at == len(pattern) and len(captures) <= _MAX_CAPTURES:
            expression = regex.compile("".join(pieces), regex.DOTALL, cache_pattern=False)
            return Pattern(expression, pattern.startswith("^"), is_unicode, captures)
    except regex.error:
        pass
    raise ValueError("malformed pattern")


def _translated(item: re.Match[str], classes: dict[str, str]) -> str:
    if item["single"]:
        return _single(item["single"], classes) + _REPEATS[item["repeat"]]
    if item["pair"]:
        opener, closer = map(_literal, item["pair"])
        inner = f"|(?&b{item.start()})" if opener != closer else ""
        return f"(?P<b{item.start()}>{opener}(?:[^{opener}{closer}]++{inner})*+{closer})"
    if item["frontier"]:
        members = _single(item["frontier"], classes)
        if _has_zero(item["frontier"]):  # Lua sees a zero byte beyond each end of the subject.
            return rf"(?<!{members}|\A)(?={members}|\Z)"
        return f"(?<!{members})(?={members})"
    return f"(?P=c{item['capture']})" if item["capture"] else r"\Z" if item["end"] else ")"


def _has_zero(members: str) -> bool:
    return re.match(_single(members, _BYTE_CLASSES), "\0") is not None


def _single(item: str, classes: dict[str, str]) -> str:
    if item == ".":
        return item
    if item[0] != "[":
        return _set([item], False, classes)
    is_negated = item[1] == "^"
    return _set(_SET_ITEM.findall(item[1 + is_negated : -1]), is_negated, classes)


def _set(members: list[str], is_negated: bool, classes: dict[str, str]) -> str:
    ranges, complements = "", []
    for member in members:
        if len(member) == 3:
            ranges += f"{_literal(member[0])}-{_literal(member[2])}" * (member[0] <= member[2])
        elif len(member) == 1 or member[1].lower() not in classes:
            ranges += _literal(member[-1])
        elif member[1].islower():
            ranges += classes[member[1]]
        else:
            complements.append(f"[^{classes[member[1].lower()]}]")
    if ranges and not complements:
        return f"[{'^' * is_negated}{ranges}]"
    options = "|".join([f"[{ranges}]"] * bool(ranges) + complements) or "(?!)"
    return f"(?:(?!{options}).)" if is_negated else f"(?:{options})"


def _literal(character: str) -> str:
    return f"\\U{ord(character):08x}"
