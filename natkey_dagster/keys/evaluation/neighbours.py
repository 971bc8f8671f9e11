"""Spatial features from labelled tables with similar headers (section 3.2 of the paper).

A table without a header has no neighbours and is nobody's neighbour. Nor is a made-up one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from natkey_dagster.keys.candidates import Candidates, padded, set_hashes
from natkey_dagster.keys.evaluation.header_distances import DISTANCES, UNITS, Headers
from natkey_dagster.keys.examples import EXPORTS
from natkey_dagster.keys.ragged import ABSENT, Ragged, indexes_in

SPATIAL = ("nn_dist", "nn_key", "matches", "spatial_keyness")
THRESHOLD_STEPS = 64
"""Each distance's threshold is chosen among this many of its smallest values."""
_FAR = np.iinfo(np.int32).max
_HEADERS_AT_ONCE = 128


@dataclass(frozen=True)
class Neighbours:
    """Labelled tables: their headers, their keys, and the page that they are from."""

    headers: list[str]
    pages: np.ndarray
    """Tables of the same page are never each other's neighbours."""
    key_hashes: np.ndarray
    """Every column set that is some table's key, sorted."""
    has_key: np.ndarray
    """A row per table and a column per key hash; the last column stands for any other set."""
    thresholds: np.ndarray
    """Per distance: a header matches those that are closer than this."""

    @classmethod
    def of(cls, labels: pl.DataFrame) -> "Neighbours":
        """Labelled tables as neighbours, not yet calibrated."""
        labels = labels.filter(pl.col("header") != "", pl.col("source") != EXPORTS)
        keys = labels.select(pl.concat_list("global_keys", "local_keys")).to_series().to_list()
        flat = set_hashes(padded([key for each in keys for key in each]))
        hashes, which = np.unique(flat, return_inverse=True)
        has_key = np.zeros((len(labels), len(hashes) + 1), dtype=bool)
        has_key[Ragged(list(map(len, keys))).run, which] = True
        return cls(labels["header"].to_list(), labels["page"].to_numpy(), hashes, has_key, UNITS)

    def precision_curve(self) -> pl.DataFrame:
        """For each distance and threshold, the pairs that are closer, and the share of them that
        have a key in common."""
        tally = np.zeros((len(DISTANCES), THRESHOLD_STEPS + 1, 2), dtype=np.int64)
        keys = self.has_key.astype(np.float32)
        for part, distances in self._distances(self.headers, self.pages):
            agree = keys[part] @ keys.T > 0
            for counts, each in zip(tally, distances, strict=True):
                cells = each.clip(max=THRESHOLD_STEPS) * 2 + agree
                counts += np.bincount(cells.ravel(), minlength=counts.size).reshape(-1, 2)
        closer = tally[:, :-1].cumsum(axis=1) // 2
        pairs = closer.sum(axis=2)
        return pl.DataFrame(
            {
                "distance": np.repeat(DISTANCES, THRESHOLD_STEPS),
                "threshold": np.outer(UNITS, np.arange(THRESHOLD_STEPS) + 1).ravel(),
                "pairs": pairs.ravel(),
                "precision": (closer[:, :, 1] / pairs.clip(min=1)).ravel(),
            }
        )

    def calibrated(self, precision: float) -> "Neighbours":
        return replace(self, thresholds=choose_thresholds(self.precision_curve(), precision))

    def features(
        self, candidates: Candidates, of_tables: Iterable[str], pages: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Each SPATIAL feature by each distance, for each candidate; NaN without a neighbour.

        `of_tables` has each table's header.
        """
        known = np.where(np.isin(pages, self.pages), pages, ABSENT)
        tables = list(zip(of_tables, known.tolist(), strict=True))
        queries = {each: index for index, each in enumerate(sorted({t for t in tables if t[0]}))}
        of_candidates = candidates.tables.spread(np.array([queries.get(t, ABSENT) for t in tables]))
        keys = indexes_in(self.key_hashes, set_hashes(candidates.positions))
        result = np.full((len(DISTANCES), len(SPATIAL), len(keys)), np.nan, dtype=np.float32)
        headers, own = [each[0] for each in queries], np.array([each[1] for each in queries])
        for part, distances in self._distances(headers, own):
            asking = np.flatnonzero((of_candidates >= part.start) & (of_candidates < part.stop))
            for index, each in enumerate(distances):
                found = self._look_up(index, each, of_candidates[asking] - part.start, keys[asking])
                result[index][:, asking] = found
        return {
            f"{feature}_{distance}": values
            for distance, features in zip(DISTANCES, result, strict=True)
            for feature, values in zip(SPATIAL, features, strict=True)
        }

    def _look_up(
        self, distance: int, table: np.ndarray, query: np.ndarray, key: np.ndarray
    ) -> np.ndarray:
        nearest = table.argmin(axis=1)[query]
        least = table[query, nearest]
        is_match = table < round(self.thresholds[distance] / UNITS[distance])
        asker, neighbour = np.divmod(np.flatnonzero(is_match), table.shape[1])
        matches = Ragged(np.bincount(asker, minlength=len(table)))
        keyness = matches.sum(self.has_key[neighbour])
        found = (
            least * UNITS[distance],
            self.has_key[nearest, key],
            matches.sizes[query],
            keyness[query, key],
        )
        return np.where(least == _FAR, np.nan, found)

    def _distances(
        self, headers: Sequence[str], pages: np.ndarray
    ) -> Iterator[tuple[slice, list[np.ndarray]]]:
        for first in range(0, len(headers) if len(self.headers) else 0, _HEADERS_AT_ONCE):
            part = slice(first, first + _HEADERS_AT_ONCE)
            distances = Headers(headers[part]).distances_to(self._arranged)
            related = np.divmod(np.flatnonzero(pages[part, None] == self.pages), len(self.pages))
            for each in distances:
                each[related] = _FAR
            yield part, distances

    @cached_property
    def _arranged(self) -> Headers:
        return Headers(self.headers)


def choose_thresholds(curve: pl.DataFrame, precision: float) -> np.ndarray:
    """Per distance, the highest threshold that reaches the precision; else equal headers only."""
    reaching = curve.filter(pl.col("precision") >= precision)
    highest = dict(reaching.group_by("distance").agg(pl.col("threshold").max()).iter_rows())
    return np.array([highest.get(name, unit) for name, unit in zip(DISTANCES, UNITS, strict=True)])
