"""A table's last version with all that was found out about it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from natkey_dagster.dumps.source import Source
from natkey_dagster.histories.history import Version
from natkey_dagster.pipeline.reading import KeyedHistory, Record
from natkey_dagster.relations.facts.iris import table_iri
from natkey_dagster.tables.table import Table


@dataclass
class Standing:
    keyed: KeyedHistory

    @property
    def id(self) -> str:
        return self.keyed.history.id

    @property
    def version(self) -> Version:
        return self.keyed.history.versions[-1]

    @property
    def table(self) -> Table:
        return self.version.table

    @property
    def title(self) -> str:
        table = self.table
        return " › ".join(filter(None, [table.page_title, table.section, table.caption]))

    @property
    def source(self) -> Source:
        return Source.of(self.keyed.wiki, self.keyed.base_url)

    @property
    def iri(self) -> str:
        return table_iri(self.source, self.keyed.history.page_id, self.id)

    @property
    def prediction(self) -> Record:
        """Its row of `key_predictions`."""
        return self.keyed.keys[self.version.schema]

    @property
    def key(self) -> list[int]:
        """Empty if the table has none."""
        return self.prediction["key_columns"] or []

    @property
    def relations(self) -> list[Record]:
        return [each for each in self.keyed.relations if each["schema"] == self.version.schema]

    @property
    def key_relations(self) -> list[Record]:
        """Those that speak of a row's entity, and not of a name that stands in for its key."""
        return [each for each in self.relations if each["subject"] in self.key]

    @cached_property
    def identified(self) -> dict[int, tuple[str, ...]]:
        """The key value of each row, by position, that the key tells from all others."""
        key, totals = self.key, set(self.table.total_rows)
        values = {
            position: tuple([row[column] for column in key])
            for position, row in enumerate(self.table.rows)
            if position not in totals
        }
        counts = Counter(values.values())
        return {at: value for at, value in values.items() if counts[value] == 1 and any(value)}

    @property
    def key_holds(self) -> bool:
        """Whether the key tells all rows apart. A natural key may fail on a stray row."""
        return bool(self.key) and len(self.identified) == len(self.table.entity_rows)
