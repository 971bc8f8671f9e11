"""The text of a CSV or HTML file, which a spreadsheet may have saved in a code page."""

import codecs
import re

from natkey_dagster.errors import InputError
from natkey_dagster.progress import say

_WESTERN = "windows-1252"
_OTHER_SCRIPTS = (
    "windows-1251", "windows-1253", "windows-1255", "windows-1256", "cp874", "cp932", "cp949",
    "gb18030",
)  # fmt: skip
"""The library tells these apart. It mistakes the code pages of Latin letters for one another."""
_IN_WORD = re.compile(rb"[\x80-\xff](?:[A-Za-z\x80-\xff]|(?<=[A-Za-z].))")
"""Unlike the sign in £5, which is a letter in another code page."""


def decode(data: bytes, name: object, is_html: bool = False) -> str:
    from bs4 import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    found = UnicodeDammit(data, user_encodings=["utf-8"], is_html=is_html)
    stated = found.detector.sniffed_encoding or "utf-8", found.detector.declared_encoding
    if found.original_encoding in stated:
        return found.unicode_markup or ""
    say(f"{name} is read as {(encoding := _code_page(data))}.")
    return data.decode(encoding, "replace")


def _code_page(data: bytes) -> str:
    from chardet import EncodingEra, detect

    start = max(len(data) - len(data.lstrip(bytes(range(128)))) - 30, 0)
    sample = data[start : start + 200_000]  # From where the text stops being ASCII.
    guess = detect(sample, encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO)
    if (encoding := (guess["encoding"] or "utf-8").lower()) in _OTHER_SCRIPTS:
        return encoding
    letters = b"".join(_IN_WORD.findall(sample))
    if letters.decode(encoding, "replace") != letters.decode(_WESTERN, "replace"):
        raise InputError('its encoding is unclear; save it as "CSV UTF-8" or UTF-8')
    return _WESTERN
