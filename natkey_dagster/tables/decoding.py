"""The text of a CSV or HTML file, which a spreadsheet may have saved in a code page."""

import re
from contextlib import suppress

from natkey_dagster.errors import InputError
from natkey_dagster.progress import say

_WESTERN = "windows-1252"
_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}")


def decode(data: bytes, name: object, is_html: bool = False) -> str:
    """Bytes that are no Unicode, and could be read in several ways, are an error."""
    from bs4.dammit import EncodingDetector

    data, marked = EncodingDetector.strip_byte_order_mark(data)
    declared = EncodingDetector.find_declared_encoding(data, is_html)
    for encoding in filter(None, [marked or "utf-8", declared]):
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    if marked or not (word := _WORD.search(data)):
        raise InputError(f"damaged {marked} text; save it again as UTF-8")
    line = data.count(b"\n", 0, word.start()) + 1
    if (encoding := _code_page(data[max(word.start() - 1000, 0) :])) is not None:
        with suppress(UnicodeError):
            text, example = data.decode(encoding), word[0].decode(encoding, "ignore")
            say(f"{name} is read as {encoding}, in which line {line} has {example!r}.")
            return text
    raise InputError(
        f"not UTF-8, and its letters (first in line {line}) do not show which encoding it has; "
        'save it as "CSV UTF-8" or UTF-8'
    )


def _code_page(data: bytes) -> str | None:
    """Most such files are Western, so that reading may trail a little. Another must lead by far."""
    import chardet

    sample, scores = data[:200_000], dict[str, tuple[float, str]]()
    as_utf8 = sample.decode(errors="replace")
    if 2 * as_utf8.count("\ufffd") <= sum(not each.isascii() for each in as_utf8):
        return None  # It is UTF-8 with some stray bytes.
    era = chardet.EncodingEra.MODERN_WEB
    for each in chardet.detect_all(data, True, encoding_era=era, prefer_superset=True):
        if encoding := each["encoding"]:
            scores.setdefault(sample.decode(encoding, "replace"), (each["confidence"], encoding))
    (best, encoding), (second, _), *_ = *sorted(scores.values(), reverse=True), (0, ""), (0, "")
    western, _ = scores.get(sample.decode(_WESTERN, "replace"), (-1, ""))
    if western > 0.001 and 1.2 * western + 0.002 >= best:
        return _WESTERN
    return encoding if best >= max(1.5 * second, 0.04) else None
