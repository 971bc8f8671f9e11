"""The text of a CSV or HTML file, which a spreadsheet may have saved in a code page."""

import codecs

from natkey_dagster.errors import InputError
from natkey_dagster.progress import say

_OTHER_SCRIPTS = (
    "windows-1251", "windows-1253", "windows-1255", "windows-1256", "cp874", "cp932", "cp949",
    "gb18030",
)  # fmt: skip
"""The library tells these apart. It mistakes the code pages of Latin letters for one another."""


def decode(data: bytes, name: object, is_html: bool = False) -> str:
    from bs4 import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    found = UnicodeDammit(data, user_encodings=["utf-8"], is_html=is_html)
    text, encoding = found.unicode_markup or "", found.original_encoding
    if encoding in (found.detector.sniffed_encoding or "utf-8", found.detector.declared_encoding):
        return text
    is_western = text == data.decode("windows-1252", "replace")
    if not (is_western or encoding in _OTHER_SCRIPTS):
        raise InputError('its encoding is unclear; save it as "CSV UTF-8" or UTF-8')
    say(f"{name} is read as {'windows-1252' if is_western else encoding}.")
    return text
