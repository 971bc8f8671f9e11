"""All the labels that a home trains on: the shipped base, then the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from natkey_dagster.errors import InputError
from natkey_dagster.keys.adapting import as_own
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.label_archive import load_labels
from natkey_dagster.keys.labels import (
    Label,
    among_themselves,
    label_frame,
    read_labels,
    read_table_labels,
)
from natkey_dagster.pipeline.reading import keyed_histories
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_folder
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger


@dataclass(frozen=True)
class TrainingSet:
    home: Home
    own: list[Label]
    examples: Examples
    """Of the shipped labels and of those."""
    is_fresh: bool = False
    """Whether the labels that the home holds were left out."""

    @classmethod
    def of(cls, home: Home, own: list[Label], is_fresh: bool = False) -> "TrainingSet":
        """The label of a table that the home holds gains its history and markup."""
        stored = dict(_stored_targets(home, own))
        followed = [label._replace(target=stored.get(label.id, label.target)) for label in own]
        features = among_themselves(followed).examples().features
        return cls(home, own, Examples.shipped() + Examples(label_frame(own), features), is_fresh)

    @classmethod
    def gathered(
        cls, home: Home, paths: Sequence[Path] = (), dumps: Path | None = None, fresh: bool = False
    ) -> "TrainingSet":
        """The home's labels unless `fresh`, then those in `paths`.

        A later label replaces an earlier one with the same id.
        """
        labels = [] if fresh else home_labels(home)
        for path in paths:
            found = [label for each in read_labels(path, dumps) for label in each.labels]
            if not found:
                raise InputError(f"{path}: there are no labels in it.")
            labels += found
        return cls.of(home, as_own(labels), fresh)

    @property
    def is_own(self) -> np.ndarray:
        return self.examples.labels["id"].is_in([label.id for label in self.own]).to_numpy()


def kept_labels(home: Home) -> list[Label]:
    """Those that the active model was trained on."""
    folder = active_folder(home)
    return as_own(load_labels(folder)) if folder else []


def home_labels(home: Home) -> list[Label]:
    """The active model's, then those in the home's folder."""
    saved = [
        each for path in sorted(home.labels.glob("*.jsonl")) for each in read_table_labels(path)
    ]
    return as_own(kept_labels(home) + saved)


def label_files(home: Home, paths: Sequence[Path], with_authors: bool) -> list[Path]:
    """The paths, after the authors' whole ground truth if that is wanted."""
    if not with_authors:
        return list(paths)
    from natkey_dagster.keys.authors import fetch_ground_truth

    return [fetch_ground_truth(home.create().root / "keys"), *paths]


def _stored_targets(home: Home, labels: list[Label]) -> Iterator[tuple[str, PredictionTarget]]:
    for ledger in Ledger.all(Lake.of(home)) if labels else ():
        wanted = [label for label in labels if label.id.startswith(f"{ledger.wiki}-")]
        if not (wanted and ledger.published):
            continue
        table_ids = [label.id.partition("/")[0] for label in wanted]
        found = keyed_histories(home, ledger.wiki, pl.col("table_id").is_in(table_ids))
        histories = {each.history.id: each.history for each in found}
        for label, table_id in zip(wanted, table_ids, strict=True):
            versions = histories[table_id].representatives() if table_id in histories else {}
            for version in versions.values():
                if version.table.column_names == label.target.version.table.column_names:
                    yield label.id, PredictionTarget(histories[table_id], version)
