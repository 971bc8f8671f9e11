"""natkey run"""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from natkey_dagster.cli.options import HomeOption, TemplatesOption, WikiOption, date_option
from natkey_dagster.cli.output import column_labels, confirm, print_grid
from natkey_dagster.errors import UnconfirmedError
from natkey_dagster.progress import say

if TYPE_CHECKING:
    from natkey_dagster.store.home import Home

KEYS_SHOWN = 10


def run(
    dumps: Annotated[
        list[Path] | None, typer.Argument(metavar="DUMP...", help="Export XML, maybe compressed.")
    ] = None,
    wiki: WikiOption = None,
    date: Annotated[
        datetime.datetime | None,
        date_option("The dump date. Default: from the file name, or the newest revision."),
    ] = None,
    pages: Annotated[
        list[str] | None, typer.Option(metavar="TITLE", help="Read only this article. Repeatable.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Read only each file's first so many articles.")
    ] = None,
    templates: TemplatesOption = None,
    complete: Annotated[
        bool,
        typer.Option("--complete", help="The date's files hold every page: others are gone."),
    ] = False,
    refresh: Annotated[
        bool,
        typer.Option("--refresh", help="Apply new models and code to all tables. Needs no DUMP."),
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Do not ask before a dump removes much of a wiki.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Local processes. Default: up to one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster instead.")
    ] = None,
    store: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="For a new home: keep its Parquet files there (s3://...)."
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Follow the tables of a dump through their revisions, and store their keys."""
    from natkey_dagster.store.home import Home

    if not (dumps or templates or refresh):
        raise typer.BadParameter("give a dump file, or --refresh", param_hint="DUMP")
    opened = Home.at(home)
    if store:
        from natkey_dagster.store.ownership import give_store

        give_store(opened, store)
    run_dumps(
        opened,
        dumps or [],
        wiki,
        date and date.date(),
        pages=pages or (),
        limit=limit,
        templates=tuple(templates or ()),
        complete=complete,
        yes=yes,
        refresh=refresh,
        workers=workers,
        scheduler=scheduler,
    )


def run_dumps(
    home: "Home",
    files: Sequence[Path],
    wiki: str | None = None,
    date: datetime.date | None = None,
    *,
    pages: Sequence[str] = (),
    limit: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> None:
    """Run the files' partition, record that in Dagster, and show what came of it."""
    from natkey_dagster.pipeline.engine.workers import Workers

    with Workers(workers, scheduler) as pool:
        pool.expect_dumps(() if pages or limit else files)
        from natkey_dagster.pipeline.ingest.request import Request, Selection
        from natkey_dagster.pipeline.running import partitions_for, run_partition

        def run_all(request: Request) -> None:
            for partition in partitions_for(home, request, wiki, date, pool):
                from natkey_dagster.defs.instance import record_run

                record_run(home, partition, partial(run_partition, home, partition, request, pool))
                show_result(home, partition.wiki, pages)

        request = Request(tuple(files), Selection.of(pages, limit), **options)
        try:
            run_all(request)
        except UnconfirmedError as error:
            confirm(error.question)
            run_all(replace(request, yes=True))
    say(f"All keys are in the view current_keys of {home.warehouse}.")


def show_result(home: "Home", wiki: str, titles: Sequence[str] = ()) -> None:
    """Some keys and the wiki's figures. A title that the wiki lacks is an error."""
    from natkey_dagster.outputs.pages import find_pages
    from natkey_dagster.pipeline.summary import summarize
    from natkey_dagster.store.queries import query
    from natkey_dagster.store.warehouse import connect

    with connect(home) as database:
        for title in titles:
            find_pages(database, title, wiki)
        keys = database.execute(query("sample_keys"), {"wiki": wiki, "count": KEYS_SHOWN})
        rows = [
            (title, section, column_labels(names, columns), kind, f"{probability:.2f}")
            for title, section, names, columns, kind, probability in keys.fetchall()
        ]
    if rows:
        print_grid(["Page", "Section", "Key", "Kind", "Probability"], rows, highlight=[2])
    held = next(each for each in summarize(home) if each.wiki == wiki)
    print(
        f"{wiki} as of {held.date}. Pages: {held.pages:,}. Table histories: {held.histories:,}, "
        f"versions: {held.versions:,}. Current tables: {held.tables:,}, with a key: "
        f"{held.keyed_tables:,}. Rejected: {held.rejected:,}."
    )
    if not held.histories:
        say("No tables were found in the articles read.")
    if held.rejected:
        say("`natkey status` says what was rejected and why.")
