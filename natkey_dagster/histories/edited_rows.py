"""Rows whose name was edited, told from rows that another entity replaced."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from natkey_dagster.histories.assignment import Pair, one_to_one
from natkey_dagster.histories.evidence import MAX_COLUMNS, SAME, Evidence, RowComparison, link_of
from natkey_dagster.histories.spelling import words_of
from natkey_dagster.histories.states import State

CANDIDATES = 3
"""How many old rows a new one is compared with, beside the one in its place."""
MAX_HOLDERS = 8
"""A word or cell that more of the old rows hold suggests no candidates."""
MIN_REWRITTEN = 2


def pair_edited(
    rows: RowComparison, old: Sequence[int], new: Sequence[int], in_place: Mapping[int, int]
) -> dict[int, int]:
    """For each new row that is an edited old one, that one. The cost is linear in the rows."""
    found = {
        (row, old_row): rows.compare(row, old_row, in_place.get(row) == old_row)
        for row, old_row in _candidates(rows, old, new, in_place)
    }
    ranked = dict(sorted(found.items(), key=lambda each: -each[1].score))
    pairs = one_to_one(pair for pair, evidence in ranked.items() if evidence.is_edit)
    if len(pairs) == (possible := min(len(old), len(new))):
        return pairs
    return _with_rewritten(pairs, ranked, possible, 2 * len(new) > len(rows.after.rows))


def _with_rewritten(
    pairs: dict[int, int], ranked: Mapping[Pair, Evidence], possible: int, is_wholesale: bool
) -> dict[int, int]:
    """In an edit that rewrites many names, as a translation does, the other cells are enough.

    An election also puts new names beside old cells. But it respells none, and keeps no measures.
    """
    vouched = (
        pair
        for pair, each in ranked.items()
        if _is_translated(each)
        or (
            each.agreement >= (0.5 if is_wholesale else 0.9)
            and (each.distinctive >= 1 or each.is_in_place)
        )
    )
    rewritten = one_to_one([*pairs.items(), *vouched])
    respelled = sum(ranked[pair].name != SAME for pair in pairs.items())
    unlike = [ranked[pair] for pair in rewritten.items() if pair[0] not in pairs]
    signs = respelled + sum(map(_is_translated, unlike))
    return (
        rewritten
        if signs >= max(MIN_REWRITTEN, (respelled + len(unlike)) / 3, possible / 5)
        else pairs
    )


def _is_translated(row: Evidence) -> bool:
    """Whether it keeps what a translator leaves alone: figures, or a code and part of the name."""
    if row.measures and row.agreement >= 0.7:
        return True
    return bool(row.is_in_place and row.traits and row.name and row.name.share >= 0.25)


def _candidates(
    rows: RowComparison, old: Sequence[int], new: Sequence[int], in_place: Mapping[int, int]
) -> Iterator[Pair]:
    """The old rows that share the rarest cells, words and links with each new one."""
    if len(old) <= CANDIDATES:
        yield from ((row, old_row) for row in new for old_row in old)
        return
    old_names, new_names = [each.old for each in rows.naming], [each.new for each in rows.naming]
    holders = defaultdict(list)
    for row in old:
        for clue in _clues(rows.before, row, old_names):
            holders[clue].append(row)
    for row in new:
        votes: dict[int, float] = defaultdict(float)
        for clue in _clues(rows.after, row, new_names):
            if len(holding := holders.get(clue, ())) <= MAX_HOLDERS:
                for old_row in holding:
                    votes[old_row] += 1 / len(holding)
        best = sorted(votes, key=votes.__getitem__, reverse=True)[:CANDIDATES]
        if row in in_place and in_place[row] not in best:
            best.append(in_place[row])
        yield from ((row, old_row) for old_row in best)


def _clues(state: State, row: int, name_positions: list[int]) -> Iterator[str]:
    cells = state.rows[row]
    clues: list[str | None] = [*cells[:MAX_COLUMNS]]
    for at in name_positions:
        clues += [link_of(state.markup[row][at]), *[word[:4] for word in words_of(cells[at])]]
    return filter(None, clues)
