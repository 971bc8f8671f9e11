"""What a load has changed so far in the datasets that one stage reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.lake import PageRange, Part
from natkey_dagster.store.writing import Writer

PAGE, TABLE = ("page_id",), ("page_id", "table_id")
_SCOPE = pl.Schema({"page_id": pl.Int64(), "table_id": pl.String()})


@dataclass(frozen=True)
class Changes:
    """Small enough to send to a worker."""

    inputs: tuple[Dataset, ...]
    files: FileSet
    """The datasets that the stage declares, with this load's changes so far."""
    before: FileSet
    """The same as they were before this load."""
    writer: Writer
    is_everything: bool
    """Whether all results are made again, and not only those whose inputs changed."""
    revisit: Sequence[int]
    """Pages to work on although no input may list them as changed."""

    @cached_property
    def added(self) -> FileSet:
        """The files of this load: rows that it added, and the ends of those that it replaced."""
        return self.files.only([p for p in self.files.parts if p.run == self.writer.load])

    def changed(self, datasets: Sequence[Dataset], columns: Sequence[str]) -> pl.DataFrame:
        """The distinct `page_id`s, or those and `table_id`s, that there is work for."""
        found = [pl.DataFrame(schema=_SCOPE).select(columns)]
        for dataset in datasets:
            if self.is_everything:
                found += (each.unique() for each in self.files.frames(dataset, columns))
            for part in self.added.of(dataset).parts:
                if part.is_ends or not self.is_everything:
                    rows = self.added.only([part]).stored(dataset, None, part.is_ends, columns)
                    found.append(rows.unique())
        if self.revisit and "table_id" not in columns:
            found.append(pl.DataFrame({"page_id": self.revisit}))
        elif self.revisit:
            states = (self.before, self.files)
            found += [each.read(TABLE_HISTORIES, columns, self.revisit) for each in states]
        return pl.concat(found).unique().sort(columns)

    def changed_tables(self) -> pl.DataFrame:
        """Among them may be tables that are no more."""
        return self.changed((TABLE_HISTORIES,) if self.is_everything else self.inputs, TABLE)

    def within(self, pages: PageRange) -> "Changes":
        backdated = {page: at for page, at in self.writer.backdated.items() if page in pages.ids}
        return Changes(
            self.inputs,
            self.files.within(pages),
            self.before.within(pages),
            replace(self.writer, backdated=backdated),
            self.is_everything,
            [page for page in self.revisit if page in pages.ids],
        )

    def after(self, parts: Iterable[Part]) -> "Changes":
        """With what earlier stages have written since."""
        new = [part for part in parts if part.dataset in (self.files.readable or ())]
        return replace(self, files=self.files.only([*self.files.parts, *new]))
