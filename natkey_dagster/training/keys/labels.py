"""All the labels that a home trains on: the shipped base, then the user's own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from natkey_dagster.errors import InputError
from natkey_dagster.histories.history import History
from natkey_dagster.keys.examples import AUTHORS, USER, Examples
from natkey_dagster.keys.features import Subject
from natkey_dagster.keys.label_archive import load_labels
from natkey_dagster.keys.labels import Label, LabelSet, arity_for, read_labels, read_table_labels
from natkey_dagster.pipeline.reading import keyed_histories
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_folder
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger


@dataclass(frozen=True)
class TrainingSet:
    home: Home
    own: list[Label]

    @classmethod
    def kept(cls, home: Home) -> "TrainingSet":
        """What the active model was trained on."""
        folder = active_folder(home)
        return cls(home, load_labels(folder) if folder else [])

    @classmethod
    def gathered(
        cls, home: Home, paths: Sequence[Path] = (), dumps: Path | None = None, fresh: bool = False
    ) -> "TrainingSet":
        """The active model's labels unless `fresh`, then the home's, then those in `paths`.

        A later label replaces an earlier one with the same id.
        """
        labels = [] if fresh else cls.kept(home).own
        for path in sorted(home.labels.glob("*.jsonl")):
            labels += read_table_labels(path)
        for path in paths:
            found = [label for each in read_labels(path, dumps) for label in each.labels]
            if not found:
                raise InputError(f"{path}: there are no labels in it.")
            labels += found
        return cls(home, list({label.id: label for label in labels}.values()))

    @cached_property
    def examples(self) -> Examples:
        base = Examples.shipped()
        sources = dict(base.labels.select("id", "source").iter_rows())
        own = [
            label if label.source == AUTHORS else label._replace(source=sources.get(label.id, USER))
            for label in self.own
        ]
        return sum((each.examples(arity_for(own)) for each in _with_stored(self.home, own)), base)

    @property
    def is_own(self) -> np.ndarray:
        return self.examples.labels["id"].is_in([label.id for label in self.own]).to_numpy()


def label_files(home: Home, paths: Sequence[Path], with_authors: bool) -> list[Path]:
    """The paths, after the authors' whole ground truth if that is wanted."""
    if not with_authors:
        return list(paths)
    from natkey_dagster.keys.authors import fetch_ground_truth

    return [fetch_ground_truth(home.create().root / "keys"), *paths]


def _with_stored(home: Home, labels: list[Label]) -> Iterator[LabelSet]:
    """The label of a table that the home holds gains its history, markup and containment index."""
    waiting = {label.id: label for label in labels}
    for ledger in Ledger.all(Lake.of(home)) if labels else ():
        wanted = [label for label in waiting.values() if label.id.startswith(f"{ledger.wiki}-")]
        if wanted and ledger.published:
            stored = list(_stored_labels(home, ledger.wiki, wanted))
            yield LabelSet(stored)
            for label in stored:
                del waiting[label.id]
    yield LabelSet(list(waiting.values()))


def _stored_labels(home: Home, wiki: str, labels: Iterable[Label]) -> Iterator[Label]:
    table_ids = {label.id: label.id.partition("/")[0] for label in labels}
    found = keyed_histories(home, wiki, pl.col("table_id").is_in(list(table_ids.values())))
    histories: dict[str, History] = {each.history.id: each.history for each in found}
    for label in labels:
        history, names = (
            histories.get(table_ids[label.id]),
            label.subject.version.table.column_names,
        )
        for version in history.representatives().values() if history else ():
            if history and version.table.column_names == names:
                yield label._replace(wiki=wiki, subject=Subject(history, version))
                break
