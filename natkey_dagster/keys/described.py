"""The frame from `describe`, read back as tables and their columns."""

from functools import cached_property

import numpy as np
import polars as pl

from natkey_dagster.keys.measures.codes import Codes
from natkey_dagster.keys.ragged import Ragged


class Described:
    def __init__(self, features: pl.DataFrame) -> None:
        self.frame = features.sort("target", "position")
        """One row per column."""
        self.targets, widths = np.unique(self.frame["target"].to_numpy(), return_counts=True)
        self.columns = Ragged(widths)
        """The columns of each table."""

    def of_columns(self, name: str) -> np.ndarray:
        return self.frame[name].to_numpy()

    def of_tables(self, name: str) -> pl.Series:
        return self.frame[name].gather(self.columns.starts)

    def marks(self, name: str, size: int) -> np.ndarray:
        """A list feature as a matrix with one row per column."""
        return self.frame[name].list.to_array(size).to_numpy().astype(np.uint64)

    @cached_property
    def rows(self) -> np.ndarray:
        """For each table, its number of rows."""
        return self.codes.cells.sizes[self.columns.starts]

    @cached_property
    def codes(self) -> Codes:
        return Codes(self.frame["codes"])

    @cached_property
    def version_codes(self) -> Codes:
        return Codes(self.frame["version_codes"])

    @cached_property
    def names(self) -> list[str]:
        """The header of each column."""
        return self.frame["name"].to_list()

    @cached_property
    def distinct_names(self) -> tuple[list[str], np.ndarray]:
        """The different headers, and for each column which of them it has."""
        known = {name: index for index, name in enumerate(dict.fromkeys(self.names))}
        return list(known), np.array([known[name] for name in self.names])
