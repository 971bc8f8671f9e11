"""Tables as CSV, each with its W3C CSV on the Web metadata beside it."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from natkey_dagster.outputs.exports.datatypes import describe_column
from natkey_dagster.outputs.exports.triples import relation_iri
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.reading import KeyedHistory, Record
from natkey_dagster.relations.facts.iris import row_template
from natkey_dagster.tables.inert import inert
from natkey_dagster.tables.table import Table
from natkey_dagster.values.headers import header_cells, read_header
from natkey_dagster.values.language import language_named
from natkey_dagster.values.typed import type_table

_DIALECT = {"header": True, "commentPrefix": "\t", "trim": False}
"""By default a row that starts with # is a comment. No exported cell starts with a tab."""


def write_csvw(histories: Iterable[KeyedHistory], folder: Path) -> int:
    """The data tables among the histories, as they last stood and without their totals."""
    folder.mkdir()
    count = 0
    for standing in map(Standing, histories):
        if standing.table.kind == "data" and standing.table.width:
            path = folder / f"{standing.id}.csv"
            rows = [_titles(standing), *standing.table.entity_rows]
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(inert, row) for row in rows)
            metadata = json.dumps(_metadata(standing, path.name), ensure_ascii=False, indent=2)
            path.with_name(f"{path.name}-metadata.json").write_bytes(f"{metadata}\n".encode())
            count += 1
    return count


def _titles(standing: Standing) -> list[str]:
    """Distinct headers, since most readers of CSV lose a column whose header repeats."""
    titles: dict[str, None] = {}
    for position, name in enumerate(standing.table.column_names):
        title = name or f"column {position}"
        while title in titles:
            title += f" (column {position})"
        titles[title] = None
    return list(titles)


def _metadata(standing: Standing, url: str) -> Record:
    source = standing.source
    metadata = {
        "@context": "http://www.w3.org/ns/csvw",
        "@id": standing.iri,
        "url": url,
        "dc:title": standing.title,
        "dc:rights": source.attribution,
        "dc:license": source.license and {"@id": source.license},
        "prov:wasDerivedFrom": {"@id": source.revision_iri(standing.version.revision_id)},
        "rdfs:comment": _about_the_key(standing),
        "dialect": _DIALECT,
        "tableSchema": _schema(standing),
    }
    return {name: value for name, value in metadata.items() if value}


def _about_the_key(standing: Standing) -> str:
    if not standing.key:
        return "natkey found no natural key."
    titles, prediction = _titles(standing), standing.prediction
    key = " + ".join(titles[column] for column in standing.key)
    basis = f"probability {prediction['probability']:.2f}"
    basis = "labelled" if prediction["model"] == "label" else basis
    found = f"The natural key is {key} ({prediction['key_kind']}, {basis})."
    if standing.key_holds:
        return found
    return f"{found} It is not declared as primaryKey, since some rows repeat or lack its value."


def _schema(standing: Standing) -> Record:
    titles = _titles(standing)
    names = _names(titles)
    table = Table(standing.table.entity_rows, standing.table.header)
    values = type_table(table, standing.keyed.language, is_upright=True)
    language = language_named(standing.keyed.language)
    scales = [read_header(cells, language).scale for cells in header_cells(table)]
    columns = []
    for at, (name, title) in enumerate(zip(names, titles, strict=True)):
        cells = [(inert(row[at]), typed[at]) for row, typed in zip(table.rows, values, strict=True)]
        described = describe_column(cells, at in standing.key, scales[at])
        columns.append({"name": name, "titles": inert(title), **described})
    for relation in standing.key_relations:
        # A URI template may not hold an apostrophe.
        iri = relation_iri(relation["relation"]).replace("'", "%27")
        columns[relation["object"]]["propertyUrl"] = iri
    if not standing.key_holds:
        return {"columns": columns}
    key = [names[column] for column in standing.key]
    about = row_template(standing.iri, [f"{{{name}}}" for name in key])
    return {"columns": columns, "primaryKey": key, "aboutUrl": about}


def _names(titles: list[str]) -> list[str]:
    """Distinct names that can be variables of a URI template."""
    words = ["_".join(re.findall("[a-z0-9]+", title.lower())) for title in titles]
    counts = Counter(words)
    return [
        word
        if counts[word] == 1 and title.isascii() and re.match("(?!column_)[a-z]", word)
        else f"column_{position}"
        for position, (word, title) in enumerate(zip(words, titles, strict=True))
    ]
