"""Labelled tables as a model sees them: features and keys, without any cell."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import xxhash

from natkey_dagster.atomic import replacing
from natkey_dagster.keys.candidates import Candidates, Columns, padded, set_hashes
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.ragged import ABSENT, Ragged, is_among, tagged
from natkey_dagster.keys.scoring import Picks

SHIPPED = Path(__file__).with_name("shipped")

LABEL_SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "source": pl.String(),
        "wiki": pl.String(),
        "page": pl.Int64(),
        "is_data": pl.Boolean(),
        "header": pl.String(),
        "digest": pl.Int64(),
        "global_keys": pl.List(pl.List(pl.Int32)),
        "local_keys": pl.List(pl.List(pl.Int32)),
    }
)
AUTHORS, TABLES, HISTORIES, VARIED = "authors", "tables", "histories", "varied"
EXPORTS, USER = "exports", "user"
"""The sources of labels: four shipped sets, made-up exports, and whatever a user adds."""


@dataclass(frozen=True)
class Examples:
    labels: pl.DataFrame
    """One row per table, in LABEL_SCHEMA. `page` is a hash of the page's title, and `digest` one
    of the table's header and cells.

    Infoboxes and layout tables are not `is_data`. They are learnt from, since a reader does not
    mark every one, but as in prediction they never get a key.
    """
    features: pl.DataFrame
    """From `describe`; `target` is a row of `labels`."""

    @classmethod
    def shipped(cls) -> "Examples":
        """What the shipped model was trained on."""
        return cls.load(SHIPPED)

    @staticmethod
    def shipped_labels() -> pl.DataFrame:
        return pl.read_parquet(SHIPPED / "labels.parquet", glob=False)

    @classmethod
    def load(cls, folder: Path) -> "Examples":
        return cls(
            *(
                pl.read_parquet(folder / f"{name}.parquet", glob=False)
                for name in ("labels", "features")
            )
        )

    def save(self, folder: Path) -> None:
        for name, frame in (("labels", self.labels), ("features", self.features)):
            with replacing(folder / f"{name}.parquet") as scratch:
                frame.write_parquet(scratch, compression_level=15)

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, later: "Examples") -> "Examples":
        """Both sets. Of two labels with one id, the later stays."""
        alike = later.features.select(self.features.columns)
        shifted = alike.with_columns(pl.col("target") + len(self))
        both = Examples(pl.concat([self.labels, later.labels]), pl.concat([self.features, shifted]))
        return both.where(both.labels["id"].is_last_distinct().to_numpy())

    def where(self, kept: np.ndarray) -> "Examples":
        targets = self.features["target"].to_numpy()
        renumbered = pl.Series((np.cumsum(kept) - 1)[targets], dtype=pl.Int32)
        features = self.features.with_columns(target=renumbered).filter(kept[targets])
        return Examples(self.labels.filter(kept), features)

    def is_from(self, *sources: str) -> np.ndarray:
        return self.labels["source"].is_in(sources).to_numpy()

    @cached_property
    def described(self) -> Described:
        return Described(self.features)

    @cached_property
    def pages(self) -> np.ndarray:
        """The page of each table in `described`."""
        return self.labels["page"].to_numpy()[self.described.targets]

    @cached_property
    def keys(self) -> dict[str, list[set[tuple[int, ...]]]]:
        """For "global", "local" and "any", the labelled keys of each table."""
        global_keys, local_keys = (
            [set(map(tuple, keys)) for keys in self.labels[name].to_list()]
            for name in ("global_keys", "local_keys")
        )
        either = [one | other for one, other in zip(global_keys, local_keys, strict=True)]
        return {"global": global_keys, "local": local_keys, "any": either}

    def is_key(self, candidates: Candidates, kind: str = "any") -> np.ndarray:
        """For each candidate of `described`, whether it is a labelled key of this kind."""
        targets, positions = self._key_positions(kind)
        keys = tagged(targets, set_hashes(positions))
        own = candidates.tables.spread(self.described.targets)
        return is_among(tagged(own, set_hashes(candidates.positions)), keys)

    def is_in_key(self, of_several: bool) -> np.ndarray:
        """For each column, whether it is a key, or else part of a key of several columns."""
        targets, positions = self._key_positions("any")
        is_kept = (positions != ABSENT) & ((positions[:, 1:2] != ABSENT) == of_several)
        members = (targets[:, None] << 32 | positions)[is_kept]
        columns = self.described.columns
        own = columns.spread(self.described.targets).astype(np.int64)
        return is_among(own << 32 | columns.place, members)

    def _key_positions(self, kind: str) -> tuple[np.ndarray, np.ndarray]:
        keys = self.keys[kind]
        flat = [key for each in keys for key in each]
        return Ragged(list(map(len, keys))).run, padded(flat, at_least=2)

    def picks(self, candidates: Candidates, probability: np.ndarray, kind: str) -> Picks:
        """Each table's most probable candidate, judged against its keys of this kind."""
        best, targets = candidates.tables.argmax(probability), self.described.targets
        columns: list[Columns] = [()] * len(self)
        for target, candidate in zip(targets, best, strict=True):
            columns[target] = candidates.columns_of(candidate)
        of_tables = np.zeros(len(self))
        of_tables[targets] = probability[best]
        of_tables *= self.labels["is_data"].to_numpy()
        return Picks.judged(columns, of_tables, self.keys[kind])

    def folds(self, count: int, by: str = "page", seed: int = 0) -> np.ndarray:
        """For each table, its fold. Tables that agree on the label column `by` stay together."""
        groups = self.labels[by].rank("dense").to_numpy().astype(np.int64) - 1
        return np.random.RandomState(seed).permutation(groups.max() + 1)[groups] % count

    @cached_property
    def version(self) -> str:
        """A hash of the labels and their tables, in whatever order they were given."""
        labelled = self.labels.select("id", "digest", "global_keys", "local_keys").sort("id")
        return xxhash.xxh3_64_hexdigest(labelled.write_ndjson().encode())
