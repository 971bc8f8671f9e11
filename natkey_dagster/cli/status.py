"""natkey status"""

from typing import TYPE_CHECKING

from natkey_dagster.cli.options import HomeOption
from natkey_dagster.cli.output import print_grid

if TYPE_CHECKING:
    from natkey_dagster.store.home import Home

REJECTIONS_SHOWN = 20
FALLBACKS_SHOWN = 10


def status(home: HomeOption = None) -> None:
    """Show a home's partitions, rejected input, active models and disk use."""
    from natkey_dagster.store.home import Home

    opened = Home.at(home)
    if opened.exists:
        print(f"Home: {opened.root}\n")
        _show_partitions(opened)
        _show_contents(opened)
        _show_disk_use(opened)
    else:
        print(f"There is no home at {opened.root} yet. `natkey run DUMP` makes it.\n")
    _show_models(opened)


def _show_partitions(home: "Home") -> None:
    from natkey_dagster.pipeline.ingest.arrivals import waiting_dumps
    from natkey_dagster.pipeline.summary import notes_on
    from natkey_dagster.store.lake import Lake
    from natkey_dagster.store.ledger import Ledger

    rows = dict.fromkeys(waiting_dumps(home).values(), ("", "", "fetched, not run"))
    for ledger in Ledger.all(Lake.of(home)):
        for partition in {load.partition for load in ledger.loads} - rows.keys():
            loads = ledger.loads_of(partition.date)
            rows[partition] = (
                str(len({file for load in loads for file in load.delivery.files})),
                "yes" if any(load.delivery.complete for load in loads) else "no",
                "published" if loads[-1] in ledger.published else "unfinished: run it again",
            )
    header = ["Partition", "Files", "Whole wiki", "State"]
    print_grid(header, [(partition, *rows[partition]) for partition in sorted(rows)])
    for ledger in Ledger.all(Lake.of(home)):
        for note in notes_on(home, ledger):
            print(f"{ledger.wiki}: {note}\n")


def _show_contents(home: "Home") -> None:
    from natkey_dagster.pipeline.summary import summarize
    from natkey_dagster.store.warehouse import connect

    header = ["Wiki", "Date", "Pages", "Histories", "Versions", "Tables", "With a key", "Rejected"]
    rows = [(wiki, date, *map("{:,}".format, counts)) for wiki, date, *counts in summarize(home)]
    print_grid(header, rows)
    with connect(home) as database:
        rejected = database.sql("FROM rejected").project("* EXCLUDE page_id").order("ALL")
        if shown := rejected.limit(REJECTIONS_SHOWN).fetchall():
            title = "Rejected (the view `rejected` lists all)"
            print_grid(["Wiki", "Page", "Revision", "Line", "Reason"], shown, title)
        fallbacks = database.sql("FROM template_fallbacks").order("calls DESC, wiki, template")
        if shown := fallbacks.limit(FALLBACKS_SHOWN).fetchall():
            title = "Templates that were not run (the view `template_fallbacks` lists all)"
            print_grid(["Wiki", "Template", "Reason", "Calls", "Pages"], shown, title)


def _show_disk_use(home: "Home") -> None:
    from fsspec.implementations.local import LocalFileSystem
    from rich.filesize import decimal

    from natkey_dagster.store.lake import Lake

    sizes = {path.name: LocalFileSystem().du(path) for path in sorted(home.root.iterdir())}
    if home.store:
        sizes[home.store] = Lake.of(home).filesystem.du(Lake.of(home).location)
    large = [(name, decimal(size)) for name, size in sizes.items() if size >= 1000]
    print_grid(["Stored in", "Size"], [*large, ("total", decimal(sum(sizes.values())))])


def _show_models(home: "Home") -> None:
    from natkey_dagster.keys.model import KeyModel
    from natkey_dagster.store.key_models import active_key_model
    from natkey_dagster.store.relation_models import active_relation_model_id, model_path

    keys, relations = active_key_model(home), active_relation_model_id(home)
    print(f"Key model: {keys.id} ({'shipped' if keys.id == KeyModel.shipped().id else 'trained'})")
    print(f"Relation model: {relations} ({'trained' if model_path(home).exists() else 'shipped'})")
