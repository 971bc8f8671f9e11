"""From the candidates' probabilities, and the user's precedents, to each table's answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.precedents import Precedents
from natkey_dagster.keys.prediction import Key, Kind, Prediction


class Probabilities(NamedTuple):
    """For each candidate, that it is a key, and that it is global if it is one."""

    candidates: Candidates
    of_key: np.ndarray
    of_global: np.ndarray

    def of(self, kind: str) -> np.ndarray:
        if kind == "any":
            return self.of_key
        return self.of_key * (self.of_global if kind == "global" else 1 - self.of_global)

    def keys(self, chosen: np.ndarray, kind: Kind | None = None) -> Iterator[Key]:
        """The chosen candidates as keys of this kind, or else of their likelier one."""
        for positions, arity, probability, is_global in zip(
            self.candidates.positions[chosen].tolist(),
            self.candidates.arity[chosen].tolist(),
            self.of(kind or "any")[chosen].round(4).tolist(),
            (self.of_global[chosen] >= 0.5).tolist(),
            strict=True,
        ):
            likelier: Kind = "global" if is_global else "local"
            yield Key(tuple(positions[:arity]), probability, kind or likelier)

    def best(self, kind: Kind | None = None) -> Iterator[Key]:
        """Each table's."""
        return self.keys(self.candidates.tables.argmax(self.of(kind or "any")), kind)


def decide(
    probabilities: Probabilities, precedents: Precedents, thresholds: Sequence[float]
) -> Iterator[Prediction]:
    """A prediction for each described table. The thresholds are of any, global and local keys."""
    described = probabilities.candidates.described
    carried = precedents.keys_of(described)
    best = zip(*map(probabilities.best, (None, "global", "local")), strict=True)
    shapes = zip(*map(described.of_tables, ("orientation", "key_row")), strict=True)
    for table, ((key, *of_kinds), shape) in enumerate(zip(best, shapes, strict=True)):
        if carried.get(table) == []:
            yield Prediction(None, None, None, round(1 - precedents.likeness.precision, 4), *shape)
            continue
        if table in carried:
            of_kinds = [_confirmed(labelled, key) for labelled in carried[table]]
            key = of_kinds[0]
        if key.probability < thresholds[0]:
            yield Prediction(None, None, None, key.probability, *shape)
        else:
            global_key = _first(of_kinds, "global", thresholds[1])
            local_key = _first(of_kinds, "local", thresholds[2])
            yield Prediction(key, global_key, local_key, round(1 - key.probability, 4), *shape)


def _confirmed(labelled: Key, predicted: Key) -> Key:
    """A label that agrees with the model does not make it less sure."""
    if labelled.columns != predicted.columns:
        return labelled
    return labelled._replace(probability=max(labelled.probability, predicted.probability))


def _first(keys: Sequence[Key], kind: Kind, threshold: float) -> Key | None:
    return next((key for key in keys if key.kind == kind and key.probability >= threshold), None)
