"""Do keys that were chosen at a history's midpoint stay unique? python -m benchmarks.keys.midpoint

The wikis fall into two halves. Each is judged by models that learnt nothing from it, with labels or
without. "Cells alone" is a model without priors that sees no history, markup or context.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from benchmarks.keys.build import (
    HISTORY_DUMPS,
    histories_of,
    long_tables,
    short_versions,
    varied_labels,
)
from natkey_dagster.histories.history import History
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.fitting import fit_model
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.priors import Priors
from natkey_dagster.keys.learning.variation import HIDDEN_SHARES, without
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.scoring import f1_of
from natkey_dagster.memory import few_collections

FEWEST_VERSIONS = 4


def until_midpoint(history: History) -> History:
    return replace(history, versions=history.versions[: (len(history.versions) + 1) // 2])


def outcomes(histories: list[History], model: KeyModel, cells_alone: bool) -> Iterator[str]:
    """For each key that is unique at the midpoint, whether a later version repeats a value."""
    known = list(map(until_midpoint, histories))
    targets = [
        PredictionTarget(each, each.versions[-1]) if cells_alone else PredictionTarget.newest(each)
        for each in known
    ]
    features = describe(targets)
    for part in HIDDEN_SHARES if cells_alone else ():
        features = without(features, part)
    for history, past, (key, *_) in zip(
        histories, known, model.predict(features, len(known)), strict=True
    ):
        ids = [past.versions[-1].column_ids[at] for at in key.columns] if key else []
        is_unique = [
            len({tuple(row[each.column_ids.index(at)] for at in ids) for row in rows}) == len(rows)
            for each in history.versions[len(past.versions) - 1 :]
            if ids and set(ids) <= set(each.column_ids) and (rows := each.table.entity_rows)
        ]
        if len(is_unique) > 1 and is_unique[0]:
            yield "kept" if all(is_unique) else "broken"


@few_collections()
def main(by_dump: dict[str, list[History]], tables: pl.DataFrame) -> None:
    wikis = sorted({dump.partition("-")[0] for dump in by_dump})
    examples, counts = Examples.shipped(), {False: Counter(), True: Counter()}
    scored = []
    for left_out in (wikis[::2], wikis[1::2]):
        seen, tested = (
            [
                h
                for dump, of in by_dump.items()
                for h in of
                if (dump.partition("-")[0] in left_out) == side
            ]
            for side in (False, True)
        )
        tested = [each for each in tested if len(each.versions) >= FEWEST_VERSIONS]
        priors = Priors.fit(Described(tables), Described(short_versions(seen)))
        is_left_out = (
            examples.is_from("histories") & examples.labels["wiki"].is_in(left_out).to_numpy()
        )
        for cells_alone, count in counts.items():
            settings = Hyperparameters(without=("priors", "history") * cells_alone)
            model = fit_model(examples.where(~is_left_out), settings, priors)
            count.update(outcomes(tested, model, cells_alone))
            if not cells_alone:
                labelled = examples.where(is_left_out)
                found = model.predict_proba(labelled.described)
                picks = labelled.picks(found.candidates, found.of_key, "any")
                scored.append(picks.outcomes(model.thresholds.of("any")))
    print(f"Any-key F1 on those wikis' labelled tables: {f1_of(np.hstack(scored)):.3f}")
    for cells_alone, count in counts.items():
        name, share = "cells alone" if cells_alone else "natkey", count["broken"] / count.total()
        print(
            f"{name}: {count['broken']} of {count.total():,} keys stop being unique ({share:.1%})"
        )


if __name__ == "__main__":
    histories = {dump.name: histories_of(dump) for dump in sorted(HISTORY_DUMPS.iterdir())}
    main(histories, long_tables(varied_labels()))
