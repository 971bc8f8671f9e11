"""What Lua asks Python to do with text: Unicode, patterns, entities, JSON and hashes."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable
from html import unescape
from itertools import islice
from typing import Any
from urllib.parse import unquote

from natkey_dagster.templates import escaping, tags
from natkey_dagster.templates.arithmetic import show_number
from natkey_dagster.templates.context import Context
from natkey_dagster.templates.language import language_name, language_names, language_of
from natkey_dagster.templates.limits import STEPS_PER_CHARACTER, STEPS_PER_NODE
from natkey_dagster.templates.lua.patterns import Pattern, compiled, longest_safe_subject

_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(lt|gt|amp|quot|nbsp)|(\w{1,31}));")
_NOWIKI = re.compile(r"\A<nowiki[^<>]*+>|</nowiki\s*>\Z", re.I)
_HASHES = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")


def _encoding(is_unicode: bool) -> str:
    """Latin-1 has a character for each byte."""
    return "utf-8" if is_unicode else "latin-1"


def _captures(pattern: Pattern, match: Any, encoding: str) -> list[bytes | int]:
    return [c.encode(encoding) if isinstance(c, str) else c for c in pattern.captured(match)]


def _search(_: Context, is_unicode: bool, subject: bytes, written: bytes, start: Any) -> Any:
    """Whether the pattern captures, where the match starts and ends, and its captures."""
    encoding = _encoding(is_unicode)
    text, pattern = subject.decode(encoding), compiled(written.decode(encoding), is_unicode)
    if match := pattern.search(text, _offset(start, len(text))):
        captures = _captures(pattern, match, encoding)
        return bool(pattern.captures), match.start() + 1, match.end(), *captures
    return None


def _search_plainly(
    _: Context, is_unicode: bool, subject: bytes, written: bytes, start: Any
) -> Any:
    text, wanted = subject.decode(_encoding(is_unicode)), written.decode(_encoding(is_unicode))
    at = text.find(wanted, _offset(start, len(text)))
    return (at + 1, at + len(wanted)) if at >= 0 else None


def _offset(start: Any, length: int) -> int:
    start = int(start or 1)
    return max(0, min(start - 1 if start >= 0 else length + start, length))


def _split(context: Context, is_unicode: bool, subject: bytes, written: bytes, most: Any) -> Any:
    """For each match the text before it, its own and its captures; then the text after the last."""
    encoding = _encoding(is_unicode)
    text, pattern = subject.decode(encoding), compiled(written.decode(encoding), is_unicode)
    pieces: list[bytes | int] = []
    done = 0
    for match in islice(pattern.matches(text), None if most is None else max(int(most), 0)):
        context.spend(STEPS_PER_NODE + STEPS_PER_CHARACTER * len(match[0]) * len(pattern.captures))
        context.check_time()
        pieces += text[done : match.start()].encode(encoding), match[0].encode(encoding)
        pieces += _captures(pattern, match, encoding)
        done = match.end()
    return [*pieces, text[done:].encode(encoding)], max(len(pattern.captures), 1)


def _length(_: Context, text: bytes) -> int | None:
    """None if it is not UTF-8."""
    try:
        return len(text.decode())
    except UnicodeDecodeError:
        return None


def _slice(text: str, first: float, last: float) -> str:
    end = int(last) if last >= 0 else len(text) + int(last) + 1
    return text[_offset(first, len(text)) : max(end, 0)]


def _decode_entities(text: str, knows_all_names: bool) -> str:
    return _ENTITY.sub(lambda e: unescape(e[0]) if knows_all_names or not e[2] else e[0], text)


def _restore_nowiki(text: str) -> str:
    def content(found: re.Match[str]) -> str:
        return _NOWIKI.sub("", tags.content_of(found)) if found[1] == "nowiki" else found[0]

    return tags.MARKER.sub(content, text)


def _with_lists(value: Any) -> Any:
    """A Lua table is a JSON array if its keys are 1, 2, 3 and so on."""
    if not isinstance(value, dict):
        return value
    if value.keys() == set(positions := range(1, len(value) + 1)):
        return [_with_lists(value[at]) for at in positions]
    return {key: _with_lists(value[key]) for key in sorted(value, key=str)}


def _number_keys(pairs: dict[str, Any]) -> dict[Any, Any]:
    return {lua_key(key): value for key, value in pairs.items()}


def lua_key(name: str) -> str | int:
    """PHP turns a key that is written like a whole number into one."""
    return int(name) if re.fullmatch("0|-?[1-9][0-9]{0,14}", name) else name


def _show_number(code: str, number: float, is_grouped: bool) -> str:
    return language_of(code).show_number(show_number(float(number)), is_grouped)


def _hash(_: Context, algorithm: bytes, data: bytes) -> str:
    if algorithm.decode() not in _HASHES:
        raise ValueError("unknown hashing algorithm")
    return hashlib.new(algorithm.decode(), data, usedforsecurity=False).hexdigest()


BYTE_REQUESTS: dict[bytes, Callable[..., Any]] = {
    b"search": _search,
    b"search_plainly": _search_plainly,
    b"split": _split,
    b"longest_safe_subject": lambda _, pattern: longest_safe_subject(pattern.decode("latin-1")),
    b"length": _length,
    b"hash": _hash,
}
"""These get the context, and Lua's strings as they are."""
REQUESTS: dict[bytes, Callable[..., Any]] = {
    b"slice": _slice,
    b"upper": str.upper,
    b"lower": str.lower,
    b"normalize": unicodedata.normalize,
    b"character": lambda code: chr(int(code)),
    b"code_points": lambda text: [*map(ord, text)],
    b"decode_entities": _decode_entities,
    b"restore_nowiki": _restore_nowiki,
    b"remove_markers": tags.remove_markers,
    b"to_json": lambda v: json.dumps(_with_lists(v), ensure_ascii=False, separators=(",", ":")),
    b"from_json": lambda text: json.loads(text, object_hook=_number_keys),
    b"url_encoded": escaping.url_encoded,
    b"url_decoded": unquote,
    b"anchor": escaping.anchor_of,
    b"language_name": language_name,
    b"show_number": _show_number,
    b"language_names": language_names,
    b"parse_number": lambda code, text: language_of(code).parse_number(text),
    b"plural": lambda code, count, forms: language_of(code).plural(count, _with_lists(forms)),
}
