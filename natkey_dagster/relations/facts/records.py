"""Facts as they are stored. Links stay titles, since redirects change apart from tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from natkey_dagster.dumps.source import Source
from natkey_dagster.histories.history import History
from natkey_dagster.relations.facts.fact import Fact
from natkey_dagster.relations.facts.iris import entity_namespace, row_iri, table_iri, unlinked_iri
from natkey_dagster.relations.ranges import XSD
from natkey_dagster.tables.table import Item

_STRING = f"{XSD}string"


def fact_records(
    facts: Sequence[Fact], history: History, key: list[int], source: Source
) -> Iterator[tuple[Any, ...]]:
    """Rows of the dataset `facts`. An unlinked object is a literal, unless facts are about it."""
    table, namespace = table_iri(source, history.page_id, history.id), entity_namespace(source)
    rows = history.versions[-1].table.rows
    key_values = Counter([row[key[0]] for row in rows if key])
    subjects = {(fact.relation.subject, fact.subject) for fact in facts}
    places = [0] * len(rows)

    def local_iri(row: int, column: int | None, item: Item) -> str | None:
        if item.link or column is None:
            return None
        if key == [column] and key_values[rows[row][column]] == 1:
            return row_iri(table, [rows[row][column]])
        return unlinked_iri(table, column, item.text)

    for row, (left, right, iri, probability), subject, item, literal, status in facts:
        value: str | None = item.text
        datatype: str | None = _STRING
        if literal:
            value, datatype = literal.text, literal.datatype
        elif item.link or (right, item) in subjects:
            value, datatype = local_iri(row, right, item), None
        places[row] += 1
        yield (
            history.page_id,
            history.id,
            row,
            places[row],
            left,
            subject.text,
            subject.link,
            local_iri(row, left, subject),
            iri,
            right,
            item.text,
            item.link,
            value,
            datatype,
            probability,
            status,
            namespace,
        )
