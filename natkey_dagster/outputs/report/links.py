"""The tables that a table leads to: those that it refers to, and those of its sort."""

from collections import defaultdict
from collections.abc import Iterator

from natkey_dagster.outputs.pages import Record, records
from natkey_dagster.outputs.report.cards import Card, Family
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.store.warehouse import connect


def linked_cards(selection: Selection) -> Iterator[Card]:
    """By wiki and page."""
    joins, families = defaultdict(list), {}
    with connect(selection.home) as database:
        newest = {each["wiki"]: each["time"] for each in records(database, "newest_revisions")}
        for wiki in selection.wikis:
            page_ids = selection.page_ids(wiki)
            for join in records(database, "best_joins", wiki=wiki, page_ids=page_ids):
                joins[join["table_id"]].append(join)
            for each in records(database, "families_of_tables", wiki=wiki, page_ids=page_ids):
                families[each["table_id"]] = _family(each)
    for keyed in selection.histories():
        table_id = keyed.history.id
        yield Card(keyed, newest[keyed.wiki], joins.get(table_id, ()), families.get(table_id))


def _family(member: Record) -> Family:
    """Many families stand under the same heading, so its name also has their first columns."""
    columns = ", ".join(list(filter(None, member["column_names"]))[:3])
    return Family(member["family_id"], f"{member['name']}: {columns}", member["tables"])
