"""The statements of a graph or ontology file: N-Triples, Turtle, RDF/XML or TSV."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import polars as pl
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from natkey_dagster.errors import InputError
from natkey_dagster.tables.compression import content_suffix, open_binary

BARE = "bare"
"""The datatype of a TSV object, which does not say whether it is an entity or a literal."""

_RDF_FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".ttl": RdfFormat.TURTLE,
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
}
_SCHEMA = dict.fromkeys(["subject", "predicate", "object", "datatype", "language"], pl.String)
_BATCH = 200_000

_Triple = tuple[str, str, str, str | None, str | None]


def read_triples(path: Path) -> pl.DataFrame:
    """One row per statement, in file order. `datatype` is null where the object is an entity."""
    suffix = content_suffix(path)
    if suffix != ".tsv" and suffix not in _RDF_FORMATS:
        raise InputError(f"{path} is not named like a graph: .tsv, {', '.join(_RDF_FORMATS)}.")
    batches = [pl.DataFrame(schema=_SCHEMA)]
    with open_binary(path) as file:
        triples = _tsv(file, path) if suffix == ".tsv" else _rdf(file, _RDF_FORMATS[suffix], path)
        while batch := list(islice(triples, _BATCH)):
            batches.append(pl.DataFrame(batch, schema=_SCHEMA, orient="row"))
    return pl.concat(batches)


def _rdf(file: BinaryIO, syntax: RdfFormat, path: Path) -> Iterator[_Triple]:
    blank_nodes: dict[str, str] = {}

    def name(node: NamedNode | BlankNode) -> str:
        if isinstance(node, NamedNode):
            return node.value
        # The parser names anonymous nodes at random.
        return blank_nodes.setdefault(node.value, f"_:{len(blank_nodes)}")

    try:
        # Published graphs hold IRIs that a strict parser refuses, such as those with brackets.
        for quad in parse(file, syntax, lenient=True):
            subject, predicate, value = quad.subject, quad.predicate.value, quad.object
            if not isinstance(subject, NamedNode | BlankNode):
                continue
            if isinstance(value, Literal):
                yield name(subject), predicate, value.value, value.datatype.value, value.language
            elif isinstance(value, NamedNode | BlankNode):
                yield name(subject), predicate, name(value), None, None
    except SyntaxError as error:
        cause = error.msg
        if syntax == RdfFormat.N_TRIPLES and error.lineno:
            cause = _first_bad_line(path, error.lineno) or cause
        raise InputError(f"{path} is not valid {syntax.name}. {cause}") from error


def _first_bad_line(path: Path, noticed: int) -> str | None:
    """The parser notices a missing full stop only on a later line, so try each line alone."""
    with open_binary(path) as file:
        for number, line in islice(enumerate(file, 1), max(noticed - 100, 0), noticed):
            try:
                list(parse(line.rstrip(), RdfFormat.N_TRIPLES, lenient=True))
            except SyntaxError as error:
                return error.msg.replace("line 1", f"line {number}", 1)
    return None


def _tsv(file: BinaryIO, path: Path) -> Iterator[_Triple]:
    for number, line in enumerate(file, 1):
        try:
            fields = [field.strip() for field in line.decode("utf-8-sig").split("\t")]
        except UnicodeDecodeError as error:
            raise InputError(f"{path}, line {number}: not UTF-8.") from error
        if not any(fields) or (number == 1 and _is_header(fields)):
            continue
        if len(fields) != 3 or not all(fields[:2]):
            raise InputError(
                f"{path}, line {number}: expected a subject, a relation and an object, "
                "separated by tabs."
            )
        subject, predicate, value = map(_unwrapped, fields)
        yield subject, predicate, value, None if fields[2].startswith("<") else BARE, None


def _is_header(fields: list[str]) -> bool:
    return (fields[0].lower(), fields[-1].lower()) in {("subject", "object"), ("head", "tail")}


def _unwrapped(field: str) -> str:
    return field[1:-1] if field[:1] + field[-1:] in ("<>", '""') else field
