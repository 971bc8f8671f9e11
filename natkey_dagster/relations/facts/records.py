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


def fact_records(
    facts: Sequence[Fact], history: History, key: list[int], source: Source
) -> Iterator[dict[str, Any]]:
    """An object without a link is a literal, unless other facts are about it."""
    table, namespace = table_iri(source, history.page_id, history.id), entity_namespace(source)
    rows = history.versions[-1].table.rows
    key_values = Counter(row[key[0]] for row in rows if key)
    subjects = {(fact.relation.subject, fact.subject) for fact in facts}
    places: Counter[int] = Counter()

    def local_iri(row: int, column: int | None, item: Item) -> str | None:
        if item.link or column is None:
            return None
        if key == [column] and key_values[rows[row][column]] == 1:
            return row_iri(table, [rows[row][column]])
        return unlinked_iri(table, column, item.text)

    for row, relation, subject, item, literal, status in facts:
        value: tuple[str | None, str | None] = item.text, f"{XSD}string"
        if literal:
            value = literal.text, literal.datatype
        elif item.link or (relation.object, item) in subjects:
            value = local_iri(row, relation.object, item), None
        places[row] += 1
        yield {
            "page_id": history.page_id,
            "table_id": history.id,
            "row_index": row,
            "place": places[row],
            "subject_column": relation.subject,
            "subject_text": subject.text,
            "subject_link": subject.link,
            "subject": local_iri(row, relation.subject, subject),
            "relation": relation.relation,
            "object_column": relation.object,
            "object_text": item.text,
            "object_link": item.link,
            "object": value[0],
            "datatype": value[1],
            "probability": relation.probability,
            "status": status,
            "namespace": namespace,
        }
