"""natkey fetch"""

import datetime
import sys
from typing import Annotated

import typer

from natkey_dagster.cli.groups import with_default
from natkey_dagster.cli.options import HomeOption, date_option
from natkey_dagster.dumps.kinds import WIKIMEDIA, Kind
from natkey_dagster.progress import say

ContactOption = Annotated[
    str | None,
    typer.Option(
        envvar="NATKEY_CONTACT",
        metavar="EMAIL",
        help="Your email address or user page. Wikimedia requires it; it goes in the User-Agent.",
    ),
]


def dump(
    wiki: Annotated[str, typer.Argument(metavar="WIKI", help="The wiki, such as enwiki.")],
    kind: Annotated[
        Kind, typer.Option(help="A Content File Export, a legacy dump or daily increments.")
    ] = Kind.history,
    date: Annotated[
        datetime.datetime | None,
        date_option("Default: the newest finished dump; for daily, every day that the home lacks."),
    ] = None,
    contact: ContactOption = None,
    mirror: Annotated[
        str, typer.Option(envvar="NATKEY_MIRROR", metavar="URL", help="The dump server.")
    ] = WIKIMEDIA,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the size.")] = False,
    home: HomeOption = None,
) -> None:
    """Download and verify a dump, and print its files. The word `dump` may be left out."""
    from natkey_dagster.pipeline.ingest.fetching import fetch_dump, fetch_increments
    from natkey_dagster.store.home import Home

    opened, contact = Home.at(home), _asking(contact)
    if kind is Kind.daily and date is None:
        fetched = fetch_increments(opened, wiki, contact, mirror, dry_run)
    else:
        day = date.date() if date else None
        fetched = fetch_dump(opened, wiki, kind, day, contact, mirror, dry_run)
    for each in fetched:
        print(*each.files, sep="\n")
    if fetched:
        say("Give these files to `natkey run`, a date at a time, or let `natkey ui` pick them up.")
    elif not dry_run:
        say(f"The mirror has no new day for {wiki}.")


def pages(
    titles: Annotated[list[str], typer.Argument(metavar="TITLE...", help="Titles of articles.")],
    wiki: Annotated[
        str | None, typer.Option(help="Default: enwiki, or what the wiki at --api calls itself.")
    ] = None,
    newest: Annotated[
        int | None, typer.Option(min=1, help="Only each page's newest so many revisions.")
    ] = None,
    contact: ContactOption = None,
    api: Annotated[
        str | None,
        typer.Option(envvar="NATKEY_API", metavar="URL", help="The api.php of any MediaWiki."),
    ] = None,
    run: Annotated[bool, typer.Option(help="Find the keys once the pages are here.")] = True,
    home: HomeOption = None,
) -> None:
    """Get the histories of named articles, and their keys. Later calls get only new revisions."""
    from natkey_dagster.cli.run import run_dumps
    from natkey_dagster.pipeline.ingest.fetching_pages import fetch_pages
    from natkey_dagster.store.home import Home

    opened = Home.at(home)
    fetched = fetch_pages(opened, titles, wiki, _asking(contact), api, newest)
    if not fetched.files:
        say(f"The keys in {opened.warehouse} are up to date.")
    elif run:
        run_dumps(opened, fetched.files, wiki=fetched.wiki, date=fetched.date)
    else:
        print(*fetched.files, sep="\n")


def _asking(contact: str | None) -> str | None:
    if contact or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return contact
    say("Wikimedia asks for a way to reach whoever fetches. Set NATKEY_CONTACT to skip this.")
    return typer.prompt("Your email address or user page", err=True).strip()


app = with_default(dump=dump, pages=pages)
app.info.help = "Download a wiki's dump (`natkey fetch WIKI`), or the histories of named pages."
