"""The paper's model on real tables: the subject column is paired with each of the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from natkey_dagster.relations.contexts import ContextIndex
from natkey_dagster.relations.neural.network import Network
from natkey_dagster.relations.relation import Relation, check_subject, decide, rounded
from natkey_dagster.relations.synthetic import ROWS, ColumnPair
from natkey_dagster.tables.table import Table


@dataclass(frozen=True)
class NeuralModel:
    network: Network
    contexts: ContextIndex | None = None

    needs_keys = True

    def predict(
        self, tables: Sequence[Table], subjects: Sequence[int | None]
    ) -> list[list[Relation]]:
        return [
            [] if subject is None else decide(self._relations(table, subject), table.column_names)
            for table, subject in zip(tables, subjects, strict=True)
        ]

    def _relations(self, table: Table, subject: int) -> Iterator[Relation]:
        pairs = column_pairs(table, subject, self.contexts) if table.rows else {}
        found = self.network.predict(list(pairs.values()))
        for column, (relation, probability) in zip(pairs, found, strict=True):
            if relation is not None:
                yield Relation(subject, column, relation, rounded(probability))


def column_pairs(table: Table, subject: int, index: ContextIndex | None) -> dict[int, ColumnPair]:
    """By object column, as many filled rows as the longest synthetic table has."""
    check_subject(table, subject)
    names, pairs = table.column_names, {}
    for column in range(table.width):
        filled = (row for row in table.entity_rows if row[subject] and row[column])
        if column != subject and (rows := list(islice(filled, ROWS[1]))):
            left, right = [row[subject] for row in rows], [row[column] for row in rows]
            contexts = list(map(index.context, left, right)) if index else []
            pairs[column] = ColumnPair(left, right, None, contexts, names[subject], names[column])
    return pairs
