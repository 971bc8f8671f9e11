"""The warehouse's views and table macros, one for each file of `sql/views`.

A file's leading comment is its description. Lines of the form `-- column: text` describe columns;
a column that has none takes the catalogue's description of a field with its name.
"""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter

from natkey_dagster.store.catalogue.published import LOADS, PUBLISHED
from natkey_dagster.store.queries import SQL

_COLUMN = re.compile(r"^-- (\w+): (.*)$", re.MULTILINE)
_SOURCES = re.compile(r"(?:FROM|JOIN)\s+([\w.]+)")


@dataclass(frozen=True)
class View:
    name: str
    statement: str

    @property
    def is_macro(self) -> bool:
        return "CREATE MACRO" in self.statement

    @property
    def description(self) -> str:
        comment = self.statement.partition("CREATE ")[0]
        return " ".join(_COLUMN.sub("", comment).replace("--", "").split())

    @property
    def sources(self) -> list[str]:
        return _SOURCES.findall(self.statement.partition("CREATE ")[2])


def views() -> dict[str, View]:
    """By name, each after those that it reads."""
    found = {
        path.stem: View(path.stem, path.read_text(encoding="utf-8"))
        for path in sorted((SQL / "views").glob("*.sql"))
    }
    graph = {name: [s for s in view.sources if s in found] for name, view in found.items()}
    return {name: found[name] for name in TopologicalSorter(graph).static_order()}


def column_descriptions(view: View, known: dict[str, View]) -> dict[str, str]:
    """The view's own descriptions over those of what it reads."""
    stored = {
        f"{schema}.{dataset.name}": dataset
        for schema in ("stored", "past")
        for dataset in (LOADS, *PUBLISHED)
    }
    described = {"wiki": "The wiki."}
    for source in reversed(view.sources):
        if source in stored:
            described |= {field.name: field.description for field in stored[source].fields}
        elif source in known:
            described |= column_descriptions(known[source], known)
    return described | dict(_COLUMN.findall(view.statement))
