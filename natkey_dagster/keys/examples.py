"""Labelled tables as a model sees them: features and keys, without any cell."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import xxhash

from natkey_dagster.atomic import replacing
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.scoring import Columns, Picks

SHIPPED = Path(__file__).with_name("shipped")

LABEL_SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "source": pl.String(),
        "wiki": pl.String(),
        "page": pl.Int64(),
        "is_data": pl.Boolean(),
        "global_keys": pl.List(pl.List(pl.Int32)),
        "local_keys": pl.List(pl.List(pl.Int32)),
    }
)
AUTHORS, TABLES, HISTORIES, EXPORTS, USER = "authors", "tables", "histories", "exports", "user"
"""The sources of labels: the three formats, made-up exports, and whatever a user adds."""
TRUSTED = (AUTHORS, EXPORTS, USER)
"""Those that no model labelled."""


@dataclass(frozen=True)
class Examples:
    labels: pl.DataFrame
    """One row per table, in LABEL_SCHEMA. `page` is a hash of the page's title.

    Infoboxes and layout tables are not `is_data`. They are learnt from, since a reader does not
    mark every one, but as in prediction they never get a key.
    """
    features: pl.DataFrame
    """From `describe`; `subject` is a row of `labels`."""

    @classmethod
    def shipped(cls) -> "Examples":
        """What the shipped model was trained on."""
        return cls.load(SHIPPED)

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
                frame.write_parquet(scratch, compression_level=12)

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, later: "Examples") -> "Examples":
        """Both sets. Of two labels with one id, the later stays."""
        alike = later.features.select(self.features.columns)
        shifted = alike.with_columns(pl.col("subject") + len(self))
        both = Examples(pl.concat([self.labels, later.labels]), pl.concat([self.features, shifted]))
        return both.where(both.labels["id"].is_last_distinct().to_numpy())

    def where(self, kept: np.ndarray) -> "Examples":
        subjects = self.features["subject"].to_numpy()
        renumbered = pl.Series((np.cumsum(kept) - 1)[subjects], dtype=pl.Int32)
        features = self.features.with_columns(subject=renumbered).filter(kept[subjects])
        return Examples(self.labels.filter(kept), features)

    def is_from(self, *sources: str) -> np.ndarray:
        return self.labels["source"].is_in(sources).to_numpy()

    @cached_property
    def described(self) -> Described:
        return Described(self.features)

    @cached_property
    def pages(self) -> np.ndarray:
        """The page of each table in `described`."""
        return self.labels["page"].to_numpy()[self.described.subjects]

    @cached_property
    def keys(self) -> dict[str, list[set[tuple[int, ...]]]]:
        """For "global", "local" and "any", the labelled keys of each table."""
        global_keys, local_keys = (
            [set(map(tuple, keys)) for keys in self.labels[name].to_list()]
            for name in ("global_keys", "local_keys")
        )
        either = [one | other for one, other in zip(global_keys, local_keys, strict=True)]
        return {"global": global_keys, "local": local_keys, "any": either}

    def is_key(self, kind: str) -> np.ndarray:
        """For each candidate of `described`, whether it is a labelled key of this kind."""
        candidates = self.described.frame.select("subject", "columns").with_row_index()
        names = ("global_keys", "local_keys") if kind == "any" else (f"{kind}_keys",)
        keys = self.labels.select(columns=pl.concat_list(names)).with_row_index("subject")
        keys = keys.explode("columns").cast({"subject": pl.Int32})
        flags = np.zeros(len(candidates), dtype=bool)
        flags[candidates.join(keys, on=["subject", "columns"], how="semi")["index"]] = True
        return flags

    def picks(self, probability: np.ndarray, kind: str) -> Picks:
        """Each table's most probable candidate, judged against its keys of this kind."""
        described = self.described
        best = described.candidates.argmax(probability)
        columns: list[Columns] = [()] * len(self)
        for subject, candidate in zip(described.subjects, best, strict=True):
            columns[subject] = described.columns_of(candidate)
        of_tables = np.zeros(len(self))
        of_tables[described.subjects] = probability[best]
        of_tables *= self.labels["is_data"].to_numpy()
        return Picks.judged(columns, of_tables, self.keys[kind])

    def of_candidates(self, per_table: np.ndarray) -> np.ndarray:
        return self.described.candidates.spread(per_table[self.described.subjects])

    def folds(self, count: int, by: str = "page", seed: int = 0) -> np.ndarray:
        """For each table, its fold. Tables that agree on the label column `by` stay together."""
        groups = self.labels[by].rank("dense").to_numpy().astype(np.int64) - 1
        return np.random.RandomState(seed).permutation(groups.max() + 1)[groups] % count

    @cached_property
    def version(self) -> str:
        """A hash of the labels and of their features."""
        digest = xxhash.xxh3_64(self.labels.write_ndjson().encode())
        digest.update(self.features.select(pl.col(pl.Float32).fill_null(-1)).to_numpy().tobytes())
        return digest.hexdigest()
