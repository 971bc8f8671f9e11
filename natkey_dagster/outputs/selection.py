"""The part of a home that a command was asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from natkey_dagster.dumps.source import Source
from natkey_dagster.outputs.pages import Page, find_pages
from natkey_dagster.pipeline.ingest.sites import base_url_of
from natkey_dagster.pipeline.reading import (
    KeyedHistory,
    keyed_histories,
    published_ledgers,
)
from natkey_dagster.store.home import Home
from natkey_dagster.store.warehouse import connect


@dataclass(frozen=True)
class Selection:
    home: Home
    wikis: tuple[str, ...]
    pages: tuple[Page, ...] = ()
    """None at all stands for every page that is not gone. A wiki deletes libel, too."""

    @classmethod
    def of(cls, home: Home, wiki: str | None = None, titles: Sequence[str] = ()) -> "Selection":
        """Raises HomeError if the home lacks the wiki or one of the pages."""
        wikis = tuple(ledger.wiki for ledger in published_ledgers(home, wiki))
        if not titles:
            return cls(home, wikis)
        with connect(home) as database:
            pages = tuple(page for title in titles for page in find_pages(database, title, wiki))
        return cls(home, tuple(sorted({page.wiki for page in pages})), pages)

    def page_ids(self, wiki: str) -> list[int] | None:
        return [page.page_id for page in self.pages if page.wiki == wiki] or None

    def sources(self) -> list[Source]:
        return [
            Source.of(ledger.wiki, base_url_of(ledger.published))
            for ledger in published_ledgers(self.home)
            if ledger.wiki in self.wikis
        ]

    def histories(self, where: pl.Expr | None = None) -> Iterator[KeyedHistory]:
        """By wiki and page. `where` filters `table_histories` further."""
        for wiki in self.wikis:
            page_ids = self.page_ids(wiki)
            wanted = pl.col("page_id").is_in(page_ids) if page_ids else ~pl.col("page_is_gone")
            yield from keyed_histories(self.home, wiki, wanted if where is None else wanted & where)
