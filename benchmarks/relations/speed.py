"""Column pairs labelled per CPU-second: the default model against the paper's architecture.

    python -m benchmarks.relations.speed HOME t2dv2.tar.gz

HOME holds a trained model. The paper's network is BERT-base with untrained heads, since weights
make no difference to speed. Its contexts are retrieved beforehand and not timed. Both models label
the same tables, on one thread.
"""

import argparse
import random
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from natkey_dagster.relations.neural.model import column_pairs
from natkey_dagster.relations.neural.network import PairNetwork
from natkey_dagster.relations.neural.settings import PRESETS
from natkey_dagster.relations.t2dv2 import read_t2dv2
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import active_relation_model, trained_relation_model
from natkey_dagster.training.relations.datasets import stored_context_index


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("t2dv2", type=Path)
    parser.add_argument("--tables", type=int, default=20)
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    home = Home.at(arguments.home)
    keyed = [own for own in read_t2dv2(arguments.t2dv2) if own.key is not None]
    tables, keys, _ = zip(*random.Random(0).sample(keyed, arguments.tables), strict=True)
    contexts = stored_context_index(home)
    pairs = [
        pair
        for table, key in zip(tables, keys, strict=True)
        for pair in column_pairs(table, key, contexts).values()
    ]
    settings = PRESETS["paper"]
    network = PairNetwork(
        AutoModel.from_pretrained(settings.encoder),
        AutoTokenizer.from_pretrained(settings.encoder),
        trained_relation_model(home).iris,
        settings,
    )
    network.predict(pairs[:1])

    paper = cpu_seconds(lambda: network.predict(pairs))
    default = cpu_seconds(lambda: active_relation_model(home).predict(tables, keys))
    print(f"{len(pairs)} column pairs of {len(tables)} tables")
    print(f"BERT-base, once loaded: {len(pairs) / paper:7.1f} pairs per CPU-second")
    print(f"default, with loading:  {len(pairs) / default:7.1f} pairs per CPU-second")
    print(f"ratio: {paper / default:.0f}")


if __name__ == "__main__":
    main()
