"""Tell a grid's data from its furniture: headers, dividers, repeated headers, totals, footers."""

import re

from natkey_dagster.tables.grid import Cell, Row
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.sums import adds_up
from natkey_dagster.tables.table import Table

MAX_HEADER_ROWS = 8
_TOTAL_WORDS = (
    "totals?|totale[ns]?|totali|totales|totaal|totalt|totaux|totais|sum|summe|summa|suma|somme|"
    "overall|average|gesamt|insgesamt|gesamtsumme|razem|łącznie|ogółem|celkem|spolu|skupaj|ukupno|"
    "összesen|yhteensä|kokku|kopā|iš viso|i alt|toplam|jumlah|tổng|tổng cộng|итого|всего|всього|"
    'разом|общо|укупно|σύνολο|المجموع|الإجمالي|مجموع|סה"כ|סך הכו?ל|कुल|รวม|'
    "合計|合计|总计|總計|小計|小计|通算|計|합계|총계|총합|통산"
)
_TOTAL = re.compile(
    rf"(?:(?:grand|sub|career|overall)[- ]?)?(?:{_TOTAL_WORDS})(?: ?\([^()]*\))?[ :：.*]*"
)
_TOTAL_WITHIN = re.compile(rf"\b(?=\w)(?:{_TOTAL_WORDS}|career)\b")
_WHOLE = re.compile(r"(?:all|whole|entire|world|worldwide|combined)\b")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[-−+~$€£]?\d[\d.,' ]*+%?")
_NO_VALUE = re.compile(r"n/?a|none|unknown|tb[adc]", re.I)
_MAX_NAME_LENGTH = 60
_MAX_FOOTERS = 8
_LETTER = re.compile(r"[^\W\d]")


def arrange(grid: list[Row], caption: str = "") -> Table:
    """The table that a reader sees in a rectangular grid."""
    height = _header_height(grid)
    header = [row.texts for row in grid[:height] if any(row.texts)]
    body = _without_furniture(grid[height:], header)
    rows = [row.texts for row in body]
    return Table(
        rows,
        header,
        [row.markup for row in body],
        total_rows=with_sums(rows, _total_rows(body)),
        caption=caption,
    )


def is_total_label(text: str) -> bool:
    """Whether the text says "Total" and no more, in any of about thirty languages."""
    return _TOTAL.fullmatch(text.lower()) is not None


def _is_banner(row: Row) -> bool:
    """Whether the row is one cell that stands for the whole width: a title, divider or note."""
    cells = row.cells
    if len(row.written) > 1 or len(cells) == 1:
        return False
    only = row.written[0]
    if cells[0] is not only:
        return False
    return (only[2] or cells[1] is only) and all(cell is only or not cell[0] for cell in cells)


def _is_strong(cell: Cell) -> bool:
    text, markup, is_header, _ = cell
    return is_header or (markup is not None and markup.bold * 2 > len(text))


def _is_all_strong(row: Row) -> bool:
    for cell in row.cells:
        if cell[0] and not _is_strong(cell):
            return False
    return any(row.texts)


def _is_all_heads(row: Row) -> bool:
    """Whether the row is header cells only, but for blanks such as a matrix's corner."""
    if not row.heads or row.heads == len(row.cells):
        return bool(row.heads)
    if any(text and not is_header for text, _, is_header, _ in row.cells):
        return False
    return row.heads > 1 or not row.cells[0][2]


def _header_height(grid: list[Row]) -> int:
    """The number of leading rows that name the columns, titles above them included."""
    top = grid[:MAX_HEADER_ROWS]
    titles = next((at for at, row in enumerate(top) if not _is_banner(row)), len(top))
    if titles < len(top) and _names_columns(grid, titles):
        height = titles + 1
        while height < len(top) and _continues_header(grid, height):
            height += 1
        return height
    return int(titles > 0 and len(grid) > 1 and _is_all_strong(grid[0]))


def _names_columns(grid: list[Row], at: int) -> bool:
    row, below = grid[at], grid[at + 1 : at + 5]
    if _is_all_heads(row):
        return True
    if not below:
        return False
    if not _is_all_strong(row):
        # A header with a stray ordinary cell still has more header cells than the rows below.
        is_mostly_heads = row.heads * 2 > len(row.cells)
        if is_mostly_heads and all(other.heads < row.heads for other in below):
            return True
        return _is_words_over_numbers(row, below)
    if len(row.cells) > 1 and not any(row.texts[1:]):
        return False
    return not all(map(_is_all_strong, below))


def _is_words_over_numbers(row: Row, below: list[Row]) -> bool:
    """Whether an unmarked row shows itself a header: all words, over a column of numbers."""
    if len(below) < 3 or len(row.written) < 2 or row.heads == 1:
        return False
    if any(map(_NUMBER.match, row.texts)) or max(map(len, row.texts)) > _MAX_NAME_LENGTH:
        return False
    if row.markup[0] and row.markup[0].links:
        return False
    return sum(map(bool, row.texts)) > 1 and any(
        _LETTER.search(name)
        and not _NO_VALUE.fullmatch(name)
        and all(_NUMBER.fullmatch(other.texts[column]) for other in below)
        for column, name in enumerate(row.texts)
    )


def _continues_header(grid: list[Row], at: int) -> bool:
    row, above = grid[at], grid[at - 1]
    if _is_banner(row):
        return False
    subdivides = any(cell[3] for cell in above.written)
    if not _is_all_heads(row):
        # Under names that span down and groups that span across come the groups' members.
        hangs = any(cell[3] and cell[3][0] == 2 for cell in above.written)
        groups = any(cell[3] and cell[3][1] > 1 for cell in above.written)
        return hangs and at + 1 < len(grid) and (groups or _is_all_strong(row))
    if subdivides:
        return True
    # Some tables are header cells throughout; and a total may come first.
    has_plain_rows = not all(map(_is_all_heads, grid[at : at + MAX_HEADER_ROWS]))
    return has_plain_rows and not is_total_label(row.texts[0])


def _without_furniture(body: list[Row], header: list[list[str]]) -> list[Row]:
    """Drop blank rows, repeated headers and dividers. Banners after the last row are footers."""
    rows: list[Row] = []
    banners = set()
    corner = header[-1][0] if header else None
    for row in body:
        if row.texts in header and (len(row.cells) > 1 or row.heads):
            continue
        if (row.heads > 1 or row.texts[0] == corner) and _repeats(row, header):
            continue
        if any(row.texts) or any(markup and markup.images for markup in row.markup):
            if len(row.written) == 1 and _is_banner(row):
                banners.add(len(rows))
            rows.append(row)
    if not banners or len(banners) == len(rows):
        return rows
    end = len(rows)
    while end - 1 in banners:
        end -= 1
    footers = [Row(row.cells, is_footer=True) for row in rows[end:] if any(row.texts)]
    return [row for at, row in enumerate(rows[:end]) if at not in banners] + footers


def _repeats(row: Row, header: list[list[str]]) -> bool:
    """Whether the row is the header again with a few names changed. New figures make it data."""
    if not header or not _is_all_strong(row):
        return False
    same: set[str] = set()
    changed: set[str] = set()
    for text, *names in zip(row.texts, *header, strict=True):
        if text:
            (same if text.casefold() in map(str.casefold, names) else changed).add(text)
    if any(map(_NUMBER.fullmatch, changed)):
        return False
    return len(same) > len(changed) or (len(same) == len(changed) and _is_all_heads(row))


def _total_rows(body: list[Row]) -> list[int]:
    if len(body) < 2:
        return []
    ends = (0, len(body) - 2, len(body) - 1)
    totals = [
        at
        for at, row in enumerate(body)
        if (row.is_footer and _looks_like_footer(row))
        or (
            (row.spans or at in ends or _is_strong(row.written[0]))
            and _is_total(row, at == ends[-1])
        )
    ]
    return totals if len(totals) < len(body) else []


def _looks_like_footer(row: Row) -> bool:
    """Editors also pin ordinary rows to the bottom of a sortable table."""
    has_links = any(markup and markup.links for markup in row.markup)
    return row.spans or not has_links or _is_all_strong(row)


def _is_total(row: Row, is_last: bool) -> bool:
    """Whether the row is labelled as a total, or is an unlabelled last row of bold figures."""
    for cell in row.written[:3]:
        label = cell[0]
        if not label or label in "-–—":
            continue
        if cell[1] and cell[1].links and not is_last:
            break
        if _SAYS_TOTAL[label] or (
            (cell[3] or cell[2] or is_last)
            and _is_all_strong(row)
            and _TOTAL_WITHIN.search(label.lower())
        ):
            return any(map(_DIGIT.search, row.texts))
        break
    is_unlabelled = is_last and not row.texts[0] and _is_all_strong(row)
    return is_unlabelled and not any(map(_LETTER.search, row.texts))


def labelled_totals(rows: list[list[str]]) -> list[int]:
    """The totals of a table without markup, where only the label tells them."""
    totals = [
        at
        for at, row in enumerate(rows)
        if is_total_label(next(filter(None, row[:3]), "")) and any(map(_DIGIT.search, row))
    ]
    is_name = len(totals) == 1 and 0 < totals[0] < len(rows) - 2 and _has_facts(rows[totals[0]])
    return with_sums(rows, [] if is_name or len(totals) == len(rows) else totals)


def _has_facts(row: list[str]) -> bool:
    """Words beside the label, as the company Total has a country."""
    return len(list(filter(_LETTER.search, row))) > 1


def with_sums(rows: list[list[str]], totals: list[int]) -> list[int]:
    """Add a last or first row such as "County total", which its numbers tell from a title."""
    last = len(rows) - 1
    while last in totals[-_MAX_FOOTERS:]:
        last -= 1
    for at in (last, 0) if last > 1 else ():
        if _MAY_BE_SUM[next(filter(None, rows[at][:3]), "")]:
            skipped = {at, *totals}
            if adds_up(rows[at], [row for other, row in enumerate(rows) if other not in skipped]):
                return sorted(skipped)
    return totals


def _may_be_sum(label: str) -> bool:
    label = label.lower()
    return bool(_WHOLE.match(label) or _TOTAL.fullmatch(label) or _TOTAL_WITHIN.search(label))


_SAYS_TOTAL = Memo(is_total_label, 500_000)
_MAY_BE_SUM = Memo(_may_be_sum, 500_000)
