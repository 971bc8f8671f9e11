"""Peak memory of training on a graph of 20 million triples.

    python -m benchmarks.relations.memory [--triples 20000000]

The graph is DBpedia's extract, repeated with its entities renamed and relabelled in each copy.
"""

import argparse
import gzip
import itertools
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.data import DATA

RELATIONS = DATA / "relations"


def write_graph(path, triples):
    with path.open("wb") as graph:
        for copy in itertools.count():
            with gzip.open(RELATIONS / "dbpedia.nt.gz") as extract:
                while lines := extract.readlines(1 << 24)[:triples]:
                    text = b"".join(lines)
                    if copy:
                        text = text.replace(b"/resource/", b"/resource/%d_" % copy)
                        text = text.replace(b'#label> "', b'#label> "%c ' % (ord("A") + copy % 26))
                    graph.write(text)
                    if not (triples := triples - len(lines)):
                        return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, default=20_000_000)
    triples = parser.parse_args().triples
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder, "graph.nt")
        write_graph(graph, triples)
        command = [sys.executable, "-m", "natkey_dagster", "train", "relations", "--graph", graph]
        command += ["--ontology", RELATIONS / "dbpedia-ontology.owl.gz"]
        command += ["--tables", RELATIONS / "wikipedia-tables.jsonl.gz"]
        subprocess.run([*command, "--home", Path(folder, "home")], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, peak = used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9
    print(f"{triples:,} triples: {seconds:.0f} CPU-seconds, {peak:.2f} GB at the peak")


if __name__ == "__main__":
    main()
