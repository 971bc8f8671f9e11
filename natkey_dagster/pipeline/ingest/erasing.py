"""Revisions taken out of the stored sources, with all text that only they had."""

import polars as pl

from natkey_dagster.pipeline.engine.graph import DATASETS
from natkey_dagster.pipeline.ingest import guards
from natkey_dagster.pipeline.ingest.dates import dates_of, last_history
from natkey_dagster.pipeline.ingest.withdrawals import (
    REVISION,
    hidden_elsewhere,
    lacking_templates,
    loads_showing,
    withdrawn,
)
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.sources import (
    PARAGRAPHS,
    REVISIONS,
    SIGHTINGS,
    TABLE_SOURCES,
    TEMPLATE_SIGHTINGS,
    TEMPLATE_TEXTS,
)
from natkey_dagster.store.catalogue.tables import READINGS
from natkey_dagster.store.fileset import FileSet, Pages
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.rewriting import Edit, rewritten, rolled_back

_TEXT = ["page_id", "text_id"]


def erase_withdrawn(ledger: Ledger, sighted: pl.DataFrame, yes: bool) -> None:
    """What the open load withdraws, or has brought although a later date withdraws it.

    `sighted` has its articles, and whether it `hides` something of each.
    """
    files, delivery, dates = ledger.files, ledger.loads[-1].delivery, dates_of(ledger.loads)
    page_ids = (sighted.filter("hides") if len(ledger.loads) == 1 else sighted)["page_id"].unique()
    later = [load for load in ledger.loads if load.delivery.date >= delivery.date]
    elsewhere = hidden_elsewhere(files, later)
    concerned = pl.concat([page_ids, elsewhere["page_id"]]).unique()
    hidden, lacking, comments = withdrawn(files, ledger.loads, concerned)
    if not yes:
        guards.ask_if_much_goes(ledger, page_ids, lacking)

    revisions = pl.concat([hidden, lacking]).unique()
    templates = elsewhere["hidden_ids"].explode()
    superseded = dates.filter(pl.col("date") < last_history(dates))["load"]
    if len(superseded) and (delivery.is_history or ledger.last_number in superseded):
        templates = pl.concat([templates, lacking_templates(files, dates)])
    earlier = [load.number for load in ledger.loads if load.delivery.date <= delivery.date]
    is_withdrawn = pl.col("revision_id").is_in(templates.implode()) & pl.col("load").is_in(earlier)
    holders: set[int] = set()
    if len(templates):
        holders.update(files.read(TEMPLATE_SIGHTINGS, ["load"], where=is_withdrawn)["load"])
    if len(revisions) or len(comments) or holders:
        ledger.templates_erased |= holders
        ledger.outdated |= holders | loads_showing(files, revisions, comments)
        eraser = Eraser(ledger)
        eraser.erase_comments(comments)
        eraser.erase_revisions(revisions)
        eraser.erase_templates(is_withdrawn)
        eraser.finish()
    if len(revisions):
        say(
            f"Revisions erased, since {ledger.wiki} has hidden or deleted them: {len(revisions):,}."
        )


class Eraser:
    """Changes the open load. Its stages then derive the pages that are concerned anew."""

    def __init__(self, ledger: Ledger) -> None:
        assert ledger.draft is not None
        self._ledger, self._draft = ledger, ledger.draft
        self._since: dict[int, int] = {}
        self._templates: set[int] = set()

    @property
    def files(self) -> FileSet:
        return self._ledger.files

    def edit(self, dataset: Dataset, page_ids: Pages, edit: Edit) -> None:
        files = rewritten(self.files, self._ledger.wiki, dataset, page_ids, edit)
        self._draft.parts = list(files.parts)

    def concerns(self, loads: pl.DataFrame) -> None:
        """Note the `page_id`s whose results may hold erased text from some `load` on."""
        for page_id, load in loads.group_by("page_id").agg(pl.col("load").min()).iter_rows():
            self._since[page_id] = min(load, self._since.get(page_id, load))

    def erase_comments(self, revisions: pl.DataFrame) -> None:
        page_ids = revisions["page_id"].unique()
        self._note(revisions)
        is_kept = ~pl.col("revision_id").is_in(revisions["revision_id"].implode())
        self.edit(REVISIONS, page_ids, lambda f: f.with_columns(pl.when(is_kept).then("comment")))

    def erase_revisions(self, revisions: pl.DataFrame) -> None:
        if len(page_ids := revisions["page_id"].unique()):
            self._erase_redirects(self._note(revisions), page_ids)
            self.edit(
                REVISIONS,
                page_ids,
                lambda f: f.join(revisions, REVISION, "anti", maintain_order="left"),
            )
            places = self.files.read(REVISIONS, ["page_id", "places"], page_ids)
            places = places.explode("places").unnest("places")
            self._keep_only(TABLE_SOURCES, page_ids, places.select("page_id", text_id="source_id"))
            around = [places.select("page_id", text_id=side) for side in ("before", "after")]
            self._keep_only(PARAGRAPHS, page_ids, pl.concat(around))
            is_erased = pl.col("revision_id").is_in(revisions["revision_id"].implode())
            self.erase_templates(is_erased & pl.col("article_id").is_not_null())

    def erase_templates(self, where: pl.Expr) -> None:
        """The sightings of templates that meet a condition."""
        found = self.files.read(TEMPLATE_SIGHTINGS, ["page_id", "title", "load"], where=where)
        if len(page_ids := found["page_id"].unique()):
            self._templates.update(page_ids)
            self.edit(TEMPLATE_SIGHTINGS, page_ids, lambda rows: rows.remove(where))
            used = self.files.read(TEMPLATE_SIGHTINGS, _TEXT, page_ids)
            self._keep_only(TEMPLATE_TEXTS, page_ids, used)
            users = self.files.read(READINGS, ["page_id", "templates"]).explode("templates")
            self.concerns(users.join(found.drop("page_id"), left_on="templates", right_on="title"))

    def finish(self) -> None:
        """Take back the past of the pages that are concerned."""
        ledger, draft = self._ledger, self._draft
        draft.backdated = ledger.reach_of(self._since)
        draft.parts = list(rolled_back(self.files, ledger.wiki, DATASETS, draft.backdated).parts)
        draft.revisit = sorted({*self._since, *self._templates})
        ledger.erased = sorted({*ledger.erased, *draft.revisit})

    def _note(self, revisions: pl.DataFrame) -> pl.DataFrame:
        """Gives their stored rows."""
        page_ids = revisions["page_id"].unique()
        stored = self.files.read(REVISIONS, [*REVISION, "timestamp", "load"], page_ids)
        stored = stored.join(revisions, REVISION, "semi")
        self.concerns(stored)
        return stored

    def _erase_redirects(self, revisions: pl.DataFrame, page_ids: pl.Series) -> None:
        """A sighting has the target of its newest revision."""
        moment = ["page_id", "timestamp"]
        erased = revisions.select(moment).to_struct().implode()
        is_erased = pl.struct(moment).is_in(erased) & pl.col("redirect").is_not_null()
        target = pl.when(is_erased).then(pl.lit("")).otherwise("redirect")
        self.edit(SIGHTINGS, page_ids, lambda rows: rows.with_columns(redirect=target))

    def _keep_only(self, texts: Dataset, page_ids: pl.Series, used: pl.DataFrame) -> None:
        def keep(rows: pl.DataFrame) -> pl.DataFrame:
            unused = rows.filter(pl.col("page_id").is_in(page_ids.implode())).join(
                used, _TEXT, "anti"
            )
            return rows.join(unused, _TEXT, "anti", maintain_order="left")

        self.edit(texts, page_ids, keep)
