"""Build the shipped relation model, and score it on the labelled tables that were held out.

    python -m benchmarks.relations.ship [--score-only]

benchmarks/labels/relations.jsonl is model-labelled. Each line points to a table and lists its
[subject, object, relation], where null is the page. Tables of the sample `random` only calibrate.
"""

import argparse
import random
from pathlib import Path

from benchmarks.data import DATA
from benchmarks.labels.pointers import labelled_tables
from natkey_dagster.relations import headers, storage
from natkey_dagster.relations.default.study import Study
from natkey_dagster.relations.graph import load_graph
from natkey_dagster.relations.pairs import SHIPPED
from natkey_dagster.relations.pairs.learning.examples import Example, synthetic_examples
from natkey_dagster.relations.pairs.learning.training import learn_pair_model
from natkey_dagster.relations.pairs.learning.vectors import learn_lexicon
from natkey_dagster.relations.pairs.model import shipped_model
from natkey_dagster.relations.ranges import ranges_of
from natkey_dagster.relations.relation import Relation
from natkey_dagster.relations.scoring import Score
from natkey_dagster.tables.files import read_file

RELATIONS = DATA / "relations"
ONTOLOGY = "http://dbpedia.org/ontology/"
SYNTHETIC_TABLES = 16_000
CREDIT = '''\
# The shipped relation model. It holds weights and vectors under hashes, and no cell or fact.
id = "{id}"
license = "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"
credit = """
Learned from DBpedia's ontology and facts (https://www.dbpedia.org, CC BY-SA 3.0), from tables by
the contributors of Wikipedia (CC BY-SA), and from web tables. The tables were model-labelled."""
'''


def labelled_examples():
    """By sample."""
    examples = {"chosen": [], "random": []}
    for record, table in labelled_tables("relations.jsonl", DATA):
        if table:
            found = [Relation(*pair, ONTOLOGY + name, 1) for *pair, name in record["relations"]]
            examples[record["sample"]].append(Example(table, found))
    return examples


def build(examples):
    graph = load_graph(RELATIONS / "dbpedia.nt.gz", RELATIONS / "dbpedia-ontology.owl.gz")
    wikipedia, web = (
        [table for table in read_file(RELATIONS / f"{name}-tables.jsonl.gz") if table.rows]
        for name in ("wikipedia", "web")
    )
    counted = headers.read_header_counts(RELATIONS / "cell-header-counts.tsv.gz")
    lexicon = learn_lexicon(graph, headers.count_headers(wikipedia + web, [counted]))
    # Person/height is height in another unit.
    iris = [ONTOLOGY + iri.rpartition("/")[2] for iri in graph.relations["iri"]]
    source = Study(graph, web + wikipedia[::6], []).web_tables()
    synthetic = list(synthetic_examples(source, iris, SYNTHETIC_TABLES, random.Random(0)))
    ship(examples, synthetic, wikipedia, lexicon, graph)


def ship(examples, synthetic, corpus, lexicon, graph, path: Path = SHIPPED):
    labelled = {example.table.id for sample in examples.values() for example in sample}
    unlabelled = [table for table in corpus if table.id not in labelled]
    model = learn_pair_model(
        examples["chosen"], examples["random"], synthetic, unlabelled, lexicon, ranges_of(graph)
    )
    storage.save(model, path)
    path.with_suffix(".toml").write_text(CREDIT.format(id=model.id))


def score(examples):
    found = shipped_model().predict([example.table for example in examples])
    for name, is_of_page in ("columns", False), ("the page", True):
        predicted, labelled = (
            {
                (at, *own[:3])
                for at, relations in enumerate(tables)
                for own in relations
                if own.is_of_page == is_of_page
            }
            for tables in (found, [example.relations for example in examples])
        )
        total = Score(len(predicted & labelled), len(predicted), len(labelled))
        print(f"{name}: P {total.precision:.3f} R {total.recall:.3f} F1 {total.f1:.3f} {total}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--score-only", action="store_true")
    is_building = not parser.parse_args().score_only
    examples = labelled_examples()
    if is_building:
        build(examples)
    score(examples["random"])


if __name__ == "__main__":
    main()
