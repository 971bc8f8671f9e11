"""The predicates that describe a graph's entities, classes and relations, rather than facts."""

import re
from collections import defaultdict
from urllib.parse import unquote

import polars as pl

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_WIKIDATA = "http://www.wikidata.org/prop/direct/"

# The short forms are for TSV.
LABEL = [
    f"{_RDFS}label",
    f"{_SKOS}prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "rdfs:label",
    "label",
]
ALIAS = [f"{_SKOS}altLabel", "skos:altLabel"]
TYPE = [f"{_RDF}type", f"{_WIKIDATA}P31", "rdf:type", "type", "a"]
SUBCLASS = [f"{_RDFS}subClassOf", f"{_WIKIDATA}P279", "rdfs:subClassOf"]
DOMAIN = [f"{_RDFS}domain", "rdfs:domain"]
RANGE = [f"{_RDFS}range", "rdfs:range"]
DIRECT_CLAIM = ["http://wikiba.se/ontology#directClaim"]
SCHEMA = SUBCLASS + DOMAIN + RANGE + DIRECT_CLAIM

_BOOKKEEPING = {
    "subject": (
        r"^https?://(www\.wikidata\.org/(wiki/Special:|entity/statement/|reference/|value/)"
        r"|[^/]*/\.well-known/genid/)"
    ),
    "predicate": (
        r"^https?://(schema\.org/(description|about|version|dateModified)$|wikiba\.se/"
        r"|www\.wikidata\.org/prop/(P\d|direct-normalized/)|dbpedia\.org/ontology/wikiPage)"
    ),
    "object": r"^https?://([^/]*/\.well-known/genid/|wikiba\.se/)",
}
_SITELINK = r"^https://[a-z0-9-]+\.wik[a-z]+\.org/"


def is_bookkeeping() -> pl.Expr:
    """Whether a statement is about a record of Wikidata's or DBpedia's, or of an unknown value."""
    predicate = pl.col("predicate")
    is_of_sitelink = pl.col("subject").str.contains(_SITELINK) & predicate.str.starts_with(
        "http://schema.org/"
    )
    matches = (pl.col(term).str.contains(pattern) for term, pattern in _BOOKKEEPING.items())
    return pl.any_horizontal(is_of_sitelink, *matches) & ~predicate.is_in(DIRECT_CLAIM)


def is_fact() -> pl.Expr:
    predicate = pl.col("predicate")
    return ~predicate.is_in(LABEL + ALIAS + TYPE + SCHEMA) & ~is_built_in(predicate)


def is_built_in(iri: pl.Expr) -> pl.Expr:
    """Whether a term is RDF's or OWL's own, such as owl:Thing, and so says nothing of a topic."""
    return pl.any_horizontal(iri.str.starts_with(prefix) for prefix in (_RDF, _RDFS, _OWL))


def local_name(iri: str) -> str:
    """What to call a term without a label: `New York` for `http://example.org/New_York`."""
    if "://" in iri or iri.startswith(("/", "urn:")):
        iri = unquote(re.split("[/#]" if "/" in iri else ":", iri.rstrip("/#"))[-1])
    return iri.replace("_", " ").strip()


def best_labels_first(labels: pl.DataFrame) -> pl.DataFrame:
    """Labels before aliases, and of each English, then `mul` for every language, then the rest."""
    language = pl.col("language").fill_null("en")
    order = pl.col("predicate").is_in(ALIAS), ~language.str.contains("^en(-|$)"), language != "mul"
    return labels.filter(pl.col("object") != "").sort(order, maintain_order=True)


def labels_in_order(triples: pl.DataFrame) -> pl.DataFrame:
    """Each term's `labels`. The first is the one to show."""
    return (
        best_labels_first(triples.filter(pl.col("predicate").is_in(LABEL + ALIAS)))
        .group_by(iri="subject", maintain_order=True)
        .agg(labels=pl.col("object").unique(maintain_order=True))
    )


class Ontology:
    """What the statements say about classes and relations."""

    def __init__(self, triples: pl.DataFrame, labels: pl.DataFrame, relations: pl.Series) -> None:
        self._parents = _objects(triples, SUBCLASS)
        self._domains = _objects(triples, DOMAIN)
        self._ranges = _objects(triples, RANGE)
        self._described_by = {
            claim: term
            for term, claims in _objects(triples, DIRECT_CLAIM).items()
            for claim in claims
        }
        terms = pl.concat(
            [
                relations,
                triples.filter(pl.col("predicate").is_in(TYPE + DOMAIN + RANGE))["object"].unique(),
                pl.Series(list(self._described_by.values()), dtype=pl.String),
            ]
        )
        self._labels = dict(labels.filter(pl.col("iri").is_in(terms.implode())).iter_rows())

    def labels(self, term: str) -> list[str]:
        """The stated labels, and the words of the term's IRI."""
        stated = self._labels.get(self._described_by.get(term, term), [])
        words = re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", local_name(term)).lower()
        return list(dict.fromkeys([*stated, words]))

    def domain(self, relation: str) -> str | None:
        return next(iter(self._domains.get(relation, ())), None)

    def range_labels(self, relation: str) -> list[str]:
        classes = [term for term in self._ranges.get(relation, ()) if "XMLSchema#" not in term]
        return [label for term in classes for label in self.labels(term)]

    def lineage(self, term: str) -> list[str]:
        """The class and all above it, nearest first."""
        found, seen = [term], {term}
        for current in found:
            for parent in self._parents.get(current, ()):
                if parent not in seen:
                    seen.add(parent)
                    found.append(parent)
        return found


def _objects(triples: pl.DataFrame, predicates: list[str]) -> dict[str, list[str]]:
    value = pl.col("object")
    stated = triples.filter(
        pl.col("predicate").is_in(predicates), ~is_built_in(value), ~value.str.starts_with("_:")
    )
    objects = defaultdict(list)
    for subject, term in stated.select("subject", "object").iter_rows():
        objects[subject].append(term)
    return objects
