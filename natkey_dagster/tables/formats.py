"""What a file holds: by its suffix, or where that does not say, by how it begins."""

import codecs
import re

from natkey_dagster.errors import InputError
from natkey_dagster.tables.compression import SIGNATURES
from natkey_dagster.tables.delimited import is_delimited

BY_SUFFIX = {
    **dict.fromkeys([".wiki", ".wikitext", ".mediawiki"], "wikitext"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json"),
    **dict.fromkeys([".xlsx", ".xlsm"], "workbook"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".tsv", ".tab"], "tsv"),
    ".csv": "csv",
}
SAMPLE_BYTES = 200_000

_BINARY = {b"PK\x03\x04": "workbook", b"PAR1": "parquet"}
_NAMES = {
    b"PK\x03\x04": "a workbook or zip archive",
    b"PAR1": "a Parquet file",
    b"%PDF-": "a PDF",
    b"\xd0\xcf\x11\xe0": "an .xls workbook; save it as .xlsx",
    **{start: f"a {suffix} file" for start, suffix in SIGNATURES.items()},
}
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_JSON = re.compile(r"""\s*+(?:\{\s*+["}]|\[[\s\[]*+(?:\{\s*+["}]|["\]]|-?[\d.]++\s*+[,\]]))""")
_HTML = re.compile(r"\s*+<(?:!doctype|\?xml|html|head|body|meta)", re.I)
_WIKITEXT = re.compile(r"^[: \t]*+(?:\{\||\{\{|==.*==|<table\b)", re.M | re.I)


def format_of(suffix: str, start: bytes) -> str:
    """One of the values of BY_SUFFIX, for a file with this suffix and these first bytes."""
    if suffix not in ("", ".txt", *BY_SUFFIX):
        raise InputError(
            "not a MediaWiki dump, nor named .wiki, .html, .csv, .tsv, .txt, .xlsx, .parquet, "
            ".json or .jsonl"
        )
    found = BY_SUFFIX.get(suffix) or _BINARY.get(start[:4])
    if found in _BINARY.values():
        return str(found)
    is_wide = start.startswith(_WIDE_MARKS)
    if not is_wide:
        _refuse_binary(start)
    return found or _text_format(
        start.decode("utf-16" if is_wide else "utf-8-sig", "replace"), suffix
    )


def _refuse_binary(start: bytes) -> None:
    """A stray control character is text, but a tenth of random bytes are such."""
    name = next((name for mark, name in _NAMES.items() if start.startswith(mark)), None)
    controls = len(_CONTROL.findall(start))
    if (name and controls) or start.startswith(b"%PDF-"):
        raise InputError(f"binary, not text: it is {name}")
    if controls > max(len(start) / 50, 2):
        raise InputError("binary, or UTF-16 without a byte order mark; save it as UTF-8 text")


def _text_format(text: str, suffix: str) -> str:
    if _JSON.match(text) and "\n{|" not in text:  # Wikitext may begin with [[1999]].
        return "json"
    is_fragment = text.lstrip().startswith("<") and not any(m in text for m in ("{|", "{{", "[["))
    if is_fragment or _HTML.match(text):
        return "html"
    if _WIKITEXT.search(text):
        return "wikitext"
    # Piped text without markup is a list. A .txt file without a separator is prose.
    has_markup = "[[" in text or "<table" in text.lower()
    return "csv" if is_delimited(text) or not (suffix or has_markup) else "wikitext"
