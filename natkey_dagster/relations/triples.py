"""The statements of a graph or ontology file: N-Triples, Turtle, RDF/XML or TSV."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import polars as pl
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from natkey_dagster.errors import InputError
from natkey_dagster.progress import say
from natkey_dagster.relations.ranges import BARE
from natkey_dagster.tables.compression import content_suffix, open_binary

SCHEMA = dict.fromkeys(["subject", "predicate", "object", "datatype", "language"], pl.String)

_RDF_FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".ttl": RdfFormat.TURTLE,
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
}
_BATCH = 200_000
_LINES_AT_ONCE = 200
_PATIENCE = 10_000
"""A file that is mostly bad after this many malformed lines is not read to its end."""

_Triple = tuple[str, str, str, str | None, str | None]


@dataclass
class _Tally:
    """Published graphs have malformed lines. Only a file that is mostly such is refused."""

    path: Path
    read: int = 0
    skipped: int = 0
    first_fault: str = ""

    def skip(self, line: int | None, cause: str) -> None:
        self.skipped += 1
        self.first_fault = self.first_fault or f"line {line}: {cause}"
        if self.skipped >= _PATIENCE:
            self.check()

    def check(self) -> None:
        if self.skipped > self.read:
            raise InputError(f"{self.path} is mostly malformed, starting at {self.first_fault}")


def read_triples(path: Path) -> Iterator[pl.DataFrame]:
    """Batches of statements, in file order. `datatype` is null where the object is an entity."""
    suffix = content_suffix(path)
    if suffix != ".tsv" and suffix not in _RDF_FORMATS:
        raise InputError(f"{path} is not named like a graph: .tsv, {', '.join(_RDF_FORMATS)}.")
    tally = _Tally(path)
    with open_binary(path) as file:
        if suffix == ".tsv":
            triples = _tsv(file, tally)
        elif suffix == ".nt":
            triples = _triples(_lines(file, tally), str)
        else:
            triples = _triples(_document(file, _RDF_FORMATS[suffix], tally), _numbering())
        while batch := list(islice(triples, _BATCH)):
            yield pl.DataFrame(batch, schema=SCHEMA, orient="row")
    tally.check()
    if tally.skipped:
        lines = "line" if tally.skipped == 1 else "lines"
        say(f"{path}: skipped {tally.skipped:,} malformed {lines}, starting at {tally.first_fault}")


def _parsed(source: bytes | BinaryIO, syntax: RdfFormat = RdfFormat.N_TRIPLES) -> Iterator[Quad]:
    # Published graphs hold IRIs that a strict parser refuses, such as those with brackets.
    return parse(source, syntax, lenient=True)


def _lines(file: BinaryIO, tally: _Tally) -> Iterator[Quad]:
    """A bad line misleads the parser about those after it, so its neighbours are read singly."""
    done = 0
    while lines := list(islice(file, _LINES_AT_ONCE)):
        try:
            quads = list(_parsed(b"".join(lines)))
        except SyntaxError:
            quads = []
        if len(quads) != len(lines):
            quads = []
            for number, line in enumerate(lines, done + 1):
                try:
                    quads += list(_parsed(line))
                except SyntaxError as error:
                    tally.skip(number, _cause(error))
        done += len(lines)
        tally.read += len(quads)
        yield from quads


def _document(file: BinaryIO, syntax: RdfFormat, tally: _Tally) -> Iterator[Quad]:
    """The Turtle parser goes on at the next statement. XML has no such place."""
    quads, last_bad_line = _parsed(file, syntax), None
    while True:
        try:
            for quad in quads:
                tally.read += 1
                yield quad
            return
        except SyntaxError as error:
            if syntax == RdfFormat.RDF_XML:
                raise InputError(f"{tally.path} is not valid RDF/XML. {error.msg}") from error
            if error.lineno != last_bad_line:
                tally.skip(last_bad_line := error.lineno, _cause(error))


def _cause(error: SyntaxError) -> str:
    return f"{error.msg.partition(': ')[2] or error.msg}."


def _numbering() -> Callable[[BlankNode], str]:
    """The parser names anonymous nodes at random."""
    names: dict[str, str] = {}
    return lambda node: names.setdefault(node.value, f"_:{len(names)}")


def _triples(quads: Iterable[Quad], blank_name: Callable[[BlankNode], str]) -> Iterator[_Triple]:
    for quad in quads:
        subject, predicate, value = quad.subject, quad.predicate.value, quad.object
        if isinstance(subject, NamedNode):
            name = subject.value
        elif isinstance(subject, BlankNode):
            name = blank_name(subject)
        else:
            continue
        if isinstance(value, NamedNode):
            yield name, predicate, value.value, None, None
        elif isinstance(value, Literal):
            yield name, predicate, value.value, value.datatype.value, value.language
        elif isinstance(value, BlankNode):
            yield name, predicate, blank_name(value), None, None


def _tsv(file: BinaryIO, tally: _Tally) -> Iterator[_Triple]:
    for number, line in enumerate(file, 1):
        try:
            fields = [field.strip() for field in line.decode("utf-8-sig").split("\t")]
        except UnicodeDecodeError:
            tally.skip(number, "not UTF-8.")
            continue
        if not any(fields) or (number == 1 and _is_header(fields)):
            continue
        if len(fields) != 3 or not all(fields[:2]):
            tally.skip(number, "expected a subject, a relation and an object, separated by tabs.")
            continue
        tally.read += 1
        subject, predicate, value = map(_unwrapped, fields)
        yield subject, predicate, value, None if fields[2].startswith("<") else BARE, None


def _is_header(fields: list[str]) -> bool:
    return (fields[0].lower(), fields[-1].lower()) in {("subject", "object"), ("head", "tail")}


def _unwrapped(field: str) -> str:
    return field[1:-1] if field[:1] + field[-1:] in ("<>", '""') else field
