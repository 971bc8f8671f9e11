"""The lines of a wikitext table: where its cells divide, and where their attributes end."""

import re

from natkey_dagster.tables.wikitext.expansion import CALLED

_OTHER_LINE = re.compile(r"\n(?:!|\|\+)")
_CONTENT = re.compile(r"\n|-\{|<[A-Za-z]++\s[^<>]*+$")
"""After any of these, a pipe is within a later line, a language variant or a tag."""
_TAG_OR_BANGS = re.compile(r"(<[^<>]*+>)|!!")
_ATTRIBUTES_THEN_CALL = re.compile(
    rf"""(?:\s*+(?i:(?:row|col)span|style|class|v?align|bgcolor|width|scope|data-sort-value)
    \s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s{CALLED}]++);?)++\s*+(?={CALLED})""",
    re.X,
)


def split_cells(line: str, is_header: bool) -> list[str]:
    """The cells of a line, after its first mark. Lines that follow belong to the last cell."""
    if "||" not in line and "!!" not in line:
        return [line]
    first, newline, rest = line.partition("\n")
    if is_header and "!!" in first:
        first = _TAG_OR_BANGS.sub(_as_pipes, first) if "<" in first else first.replace("!!", "||")
    cells = first.split("||")
    if rest:
        cells[-1] += newline + rest
    return cells


def _as_pipes(tag_or_bangs: re.Match[str]) -> str:
    return tag_or_bangs[1] or "||"


def split_data_lines(lines: str) -> list[str] | None:
    """`split_cells` for many lines at once, or None unless they are all plain lines of data."""
    lines = lines.rstrip()
    if "\n" not in lines:
        return lines.split("||")
    if _OTHER_LINE.search(lines):
        return None
    if "||" not in lines:
        return lines.split("\n|")
    if "\0" in lines or "\n" in (lines := lines.replace("\n|", "\0")):
        return None
    return lines.replace("||", "\0").split("\0")


def split_attributes(cell: str) -> tuple[str, str]:
    """A cell's attributes and its content."""
    attributes, pipe, content = cell.partition("|")
    if pipe and "[[" not in attributes and not _CONTENT.search(attributes):
        return attributes, content
    # Templates such as {{yes}} bring the pipe with them: | colspan=2 {{yes}}
    if CALLED in cell and (match := _ATTRIBUTES_THEN_CALL.match(cell)):
        return match[0], cell[match.end() :]
    return "", cell
