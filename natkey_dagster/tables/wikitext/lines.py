"""The lines of a wikitext table: where its cells divide, and where their attributes end."""

import re

from natkey_dagster.tables.templates.expansion import CALLED

_TAG_OR_BANGS = re.compile(r"(<[^<>]*+>)|!!")
_ATTRIBUTES_THEN_CALL = re.compile(
    rf"""(?:\s*+(?i:(?:row|col)span|style|class|v?align|bgcolor|width|scope|data-sort-value)
    \s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s{CALLED}]++);?)++\s*+(?={CALLED})""",
    re.X,
)


def split_cells(line: str, is_header: bool) -> list[str]:
    """The cells of a line, after its first mark. Lines that follow belong to the last cell."""
    first, newline, rest = line.partition("\n")
    if is_header and "!!" in first:
        first = _TAG_OR_BANGS.sub(lambda match: match[1] or "||", first)
    cells = first.split("||")
    if rest:
        cells[-1] += newline + rest
    return cells


def split_attributes(cell: str) -> tuple[str, str]:
    """A cell's attributes and its content."""
    attributes, pipe, content = cell.partition("|")
    if pipe and "[[" not in attributes and "\n" not in attributes and "-{" not in attributes:
        return attributes, content
    # Templates such as {{yes}} bring the pipe with them: | colspan=2 {{yes}}
    if CALLED in cell and (match := _ATTRIBUTES_THEN_CALL.match(cell)):
        return match[0], cell[match.end() :]
    return "", cell
