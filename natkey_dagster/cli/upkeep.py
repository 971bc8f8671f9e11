"""natkey forget, natkey check and natkey compact"""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from natkey_dagster.cli.graph import update_graph
from natkey_dagster.cli.options import HomeOption, WikiOption, date_option
from natkey_dagster.cli.output import confirm, printable
from natkey_dagster.errors import HomeError

if TYPE_CHECKING:
    from natkey_dagster.store.home import Home


def forget(
    date: Annotated[datetime.datetime | None, date_option("Take back this dump date.")] = None,
    pages: Annotated[
        list[str] | None, typer.Option(metavar="TITLE", help="Erase this page. Repeatable.")
    ] = None,
    revisions: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Erase this revision. Repeatable.")
    ] = None,
    gone: Annotated[
        bool, typer.Option("--gone", help="Erase the pages that have left the wiki.")
    ] = False,
    wiki: WikiOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    home: HomeOption = None,
) -> None:
    """Take back a dump date, or erase pages or revisions from every file of a home."""
    from natkey_dagster.pipeline import forgetting
    from natkey_dagster.pipeline.engine.workers import Workers
    from natkey_dagster.pipeline.unwanted import Unwanted, find

    if not (date or pages or revisions or gone):
        raise typer.BadParameter("give --date, --pages, --revisions or --gone")
    opened = _existing(home)
    with Workers() as workers:
        forgetting.resume(opened, workers)
    unwanted = Unwanted(date and date.date(), pages or (), revisions or (), gone)
    found = find(opened, unwanted, wiki)
    named = [
        *([f"the dump of {unwanted.date}"] if date else []),
        *(f"the page {title!r}" for title in unwanted.titles),
        *(f"revision {each}" for each in unwanted.revision_ids),
        *(["the gone pages"] if gone else []),
    ]
    what = f"{', '.join(named)} of {found.wiki}"
    if fetched := found.fetched_dumps(opened):
        folders = dict.fromkeys(str(path.parent) for path in fetched)
        what += f", with the dumps in {', '.join(folders)}"
    if not yes:
        confirm(f"Erase {what}?")
    with Workers() as workers:
        forgetting.forget(opened, found, workers)
    print(printable(f"Erased {what}."))
    update_graph(opened)


def check(
    repair: Annotated[
        bool, typer.Option("--repair", help="Make again what can be derived from the rest.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Verify every stored file. The exit code is 1 if any is missing or damaged."""
    from natkey_dagster.pipeline import checking
    from natkey_dagster.pipeline.engine.workers import Workers
    from natkey_dagster.store.home import home_root

    if lost := checking.damaged_settings(home_root(home)):
        print(f"{lost.problem}: {lost.file}")
        if not repair:
            print("`natkey check --repair` writes it again.")
            raise typer.Exit(1)
        checking.restore_settings(home_root(home))
    opened = _existing(home)
    found = list(checking.damaged_files(opened))
    for each in found:
        print(f"{each.problem}: {each.file}")
    if found and repair:
        with Workers() as workers:
            checking.repair(opened, workers)
        found = list(checking.damaged_files(opened))
        for each in found:
            print(f"cannot be repaired, restore it from a backup: {each.file}")
    elif found:
        print("`natkey check --repair` makes again what can be derived.")
    if commands := checking.dumps_to_run(opened):
        print("Sources were lost that only their dumps hold. Run:", *commands, sep="\n  ")
    if found or commands:
        raise typer.Exit(1)
    print("Every stored file is whole.")


def compact(home: HomeOption = None) -> None:
    """Merge small files, and free what nothing needs. Runs do some of this by themselves."""
    from rich.filesize import decimal

    from natkey_dagster.pipeline.upkeep import publish_and_tidy
    from natkey_dagster.store.lake import Lake

    opened = _existing(home)

    def held() -> str:
        sizes = [about["size"] for about in Lake.of(opened).listing().values()]
        return f"{len(sizes):,} files of {decimal(sum(sizes))}"

    before = held()
    publish_and_tidy(opened, fully=True)
    print(f"From {before} to {held()}.")


def _existing(path: Path | None) -> "Home":
    from natkey_dagster.store.home import Home

    if not (home := Home.at(path)).exists:
        raise HomeError(f"There is no home at {home.root}.")
    return home
