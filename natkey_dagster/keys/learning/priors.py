"""What tables without labels teach about a column with a given header, setting and look.

A long table shows which of its columns repeat and which are needed together, and a table's other
versions show which were unique only by chance and which stay put while rows are edited. Linear
models carry that over to short tables without a history.
"""

from dataclasses import dataclass, fields

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.learning.inputs import Inputs
from natkey_dagster.keys.learning.linear import Linear, Wording
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.ragged import ABSENT

FEWEST_ROWS = 7
"""From here on a table is long enough to learn from."""
LEADING_COLUMNS = 6
STRENGTH = 0.05


@dataclass(frozen=True)
class Priors:
    unique: Linear
    """Is such a column unique in a long table?"""
    alone: Linear
    """Is it the leftmost column that is?"""
    together: Linear
    """Is it one of the leftmost columns that are unique only together?"""
    lasting: Linear
    """If it is unique in one version, is it in all?"""
    steady: Linear
    """Of the unique columns, is it the one that edits change least?"""

    @classmethod
    def fit(cls, tables: Described, histories: Described) -> "Priors":
        """`tables` are long ones, and `histories` short versions of tables that have others."""
        of_tables, of_histories = (_wording(Tokens(each)) for each in (tables, histories))
        return cls(
            *(Linear.fit(of_tables, answer, STRENGTH) for answer in _from_long_tables(tables)),
            *(
                Linear.fit(of_histories.where(is_asked), answer[is_asked], STRENGTH)
                for answer, is_asked in _from_histories(histories)
            ),
        )

    def scores(self, tokens: Tokens) -> Inputs:
        wording = _wording(tokens)
        return {f"priors_{q.name}": getattr(self, q.name).log_odds(wording) for q in fields(self)}


def _wording(tokens: Tokens) -> Wording:
    return Wording.of(tokens.header, tokens.values, tokens.setting)


def _from_long_tables(tables: Described) -> list[np.ndarray]:
    """Of the leading columns, each is dropped that those left can do without, from the right."""
    columns, places = tables.columns, np.arange(LEADING_COLUMNS)
    members = np.where(places < columns.sizes[:, None], columns.starts[:, None] + places, ABSENT)
    enough = tables.codes.count_distinct(members) - tables.rows // 25
    for place in reversed(places):
        others = -np.sort(-np.where(places == place, ABSENT, members))
        asked = np.flatnonzero(others[:, 0] != ABSENT)
        members[asked[tables.codes.count_distinct(others[asked]) >= enough[asked]], place] = ABSENT
    is_kept = np.isin(np.arange(len(columns.run)), members)
    is_alone = columns.spread(columns.sum(is_kept) == 1)
    is_unique = tables.of_columns("distinct") >= 0.95 * tables.of_columns("rows")
    return [is_unique, is_kept & is_alone, is_kept & ~is_alone]


def _from_histories(histories: Described) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each question the answers, and the columns of which it can be asked."""
    columns = histories.columns
    singles = Candidates(histories, np.arange(len(columns.run))[:, None])
    measured = singles.over_time()
    is_unique = (singles.distinct == singles.rows) & (measured.occurrences > 1)
    losses = measured.deletes / measured.values_over_time.clip(min=1)
    least = -columns.spread(columns.max(np.where(is_unique, -losses, np.nan)))
    return [
        (measured.unique_versions == measured.occurrences, is_unique),
        (losses <= least, is_unique & columns.spread(columns.max(losses) > 0)),
    ]
