"""The paper's model in a home: one folder for each choice of inputs."""

import random
from collections.abc import Iterator
from dataclasses import replace

from natkey_dagster.errors import InputError
from natkey_dagster.relations.neural.settings import INPUTS, NeuralSettings
from natkey_dagster.relations.scoring import Score
from natkey_dagster.store.catalogue.relations import GRAPH_RELATIONS, HEADER_MAP
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import neural_folder, require_torch
from natkey_dagster.training.relations.datasets import read_dataset, stored_synthetic_tables
from natkey_dagster.training.relations.sources import Sources

_TESTED_SHARE = 0.05
_MOST_TESTED = 5000


def variants(sources: Sources | None) -> list[NeuralSettings]:
    """The networks that the sources ask for."""
    if sources is None or sources.neural is None:
        return []
    asked = INPUTS if sources.neural_ablation else [sources.neural.inputs]
    return [replace(sources.neural, inputs=inputs) for inputs in asked]


def train_networks(home: Home, sources: Sources) -> Iterator[tuple[NeuralSettings, int, Score]]:
    """Yield each network's settings, its number of training tables and its held-out score."""
    require_torch()
    from natkey_dagster.relations.neural.recipe import recipe_tables
    from natkey_dagster.relations.neural.training import train_network

    tables, rng = stored_synthetic_tables(home), random.Random(0)
    relations = read_dataset(home, GRAPH_RELATIONS)
    labels = {iri: own[0] for iri, own in relations.select("iri", "labels").iter_rows()}
    facts = dict(relations.select("iri", "facts").iter_rows())
    if sources.neural and sources.neural.is_frozen:
        tables = recipe_tables(tables, labels, facts, read_dataset(home, HEADER_MAP), rng)
    if len(tables) < 3:
        raise InputError(f"{sources.graph} has too few facts for the paper's model.")
    rng.shuffle(tables)
    cut = min(1 + int(len(tables) * _TESTED_SHARE), _MOST_TESTED)
    tested, held_out, trained = tables[:cut], tables[cut : 2 * cut], tables[2 * cut :]
    for settings in variants(sources):
        folder = neural_folder(home, settings.inputs)
        found = train_network(trained, settings, folder, labels, facts, held_out).predict(tested)
        outcomes = zip((own for own, _ in found), (own.relation for own in tested), strict=True)
        yield settings, len(trained), Score.of(outcomes)
