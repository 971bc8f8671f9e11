"""A made-up graph in the style of Wikidata: opaque IRIs, and nothing of DBpedia's."""

import json
import random

import pytest

from natkey_dagster.store.home import Home
from natkey_dagster.training.relations.sources import Sources
from natkey_dagster.training.relations.training import train

PREFIXES = """
@prefix q: <https://cellar.example/item/> .
@prefix p: <https://cellar.example/property/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
ONTOLOGY = """
q:C1 rdfs:label "cheese"@en . q:C2 rdfs:label "dairy"@en .
p:P1 rdfs:label "Hersteller"@de, "maker"@en ; rdfs:domain q:C1 ; rdfs:range q:C2 .
p:P2 rdfs:label "milk source"@en ; rdfs:domain q:C1 .
p:P3 rdfs:label "wheel weight"@en ; rdfs:domain q:C1 .
p:P4 rdfs:label "first sale date"@en ; rdfs:domain q:C1 .
p:P5 rdfs:label "valley"@en ; rdfs:domain q:C2 .
p:P6 rdfs:label "opening year"@en ; rdfs:domain q:C2 .
p:P7 rdfs:label "herd size"@en ; rdfs:domain q:C2 .
"""


class Cellar:
    """Cheeses and dairies as rows, and as the files that a user would bring."""

    def __init__(self, folder):
        rng = random.Random(1)

        def word():
            return "".join(rng.choice("bdklmnrstv") + rng.choice("aeiou") for _ in range(3)).title()

        valleys = [f"{word()} Vale" for _ in range(6)]
        self.dairies = [
            (
                f"{word()} Creamery",
                rng.choice(valleys),
                rng.randint(1850, 1950),
                rng.randint(20, 400),
            )
            for _ in range(24)
        ]
        self.cheeses = [
            (
                f"{word()} {rng.choice(['Blue', 'Tomme', 'Reserve'])}",
                rng.choice(self.dairies)[0],
                rng.choice(["cow", "goat", "sheep"]),
                rng.randint(2000, 40000),
                f"{rng.randint(1960, 2020)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}",
            )
            for _ in range(48)
        ]
        self.sources = Sources(
            folder / "graph.ttl",
            folder / "ontology.ttl",
            folder / "paragraphs.jsonl",
            (folder / "tables.jsonl",),
        )
        self._write()

    def _write(self):
        ids = {dairy[0]: f"q:D{number}" for number, dairy in enumerate(self.dairies)}
        lines = [
            f'{ids[name]} a q:C2 ; rdfs:label "{name}" ; p:P5 "{valley}" ; '
            f'p:P6 "{year}"^^xsd:gYear ; p:P7 {herd} .'
            for name, valley, year, herd in self.dairies
        ] + [
            f'q:Q{number} a q:C1 ; rdfs:label "{name}" ; p:P1 {ids[maker]} ; p:P2 "{milk}" ; '
            f'p:P3 {grams} ; p:P4 "{day}"^^xsd:date .'
            for number, (name, maker, milk, grams, day) in enumerate(self.cheeses)
        ]
        self.sources.graph.write_text(PREFIXES + "\n".join(lines))
        self.sources.ontology.write_text(PREFIXES + ONTOLOGY)
        texts = [f"{own[0]} is a cheese that is made by {own[1]}." for own in self.cheeses]
        self.sources.paragraphs.write_text("\n".join(json.dumps({"text": own}) for own in texts))
        tables = [
            {"header": ["Cheese", "Affineur"], "rows": [own[:2] for own in self.cheeses[at::6]]}
            for at in range(6)
        ]
        self.sources.tables[0].write_text("\n".join(map(json.dumps, tables)))


@pytest.fixture(scope="session")
def cellar(tmp_path_factory):
    return Cellar(tmp_path_factory.mktemp("cellar"))


@pytest.fixture(scope="session")
def trained_home(cellar, tmp_path_factory):
    home = Home.at(tmp_path_factory.mktemp("home"))
    train(home, cellar.sources)
    return home
