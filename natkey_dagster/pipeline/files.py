"""The tables in any file that a user brings."""

from collections.abc import Iterator
from pathlib import Path

from natkey_dagster.dumps.export import is_dump
from natkey_dagster.errors import InputError
from natkey_dagster.histories.history import History
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.table import Table


def read_subjects(path: Path, paragraphs: bool = True) -> Iterator[tuple[Table, History]]:
    """Each table with its history. Of a dump, these are the tables of each page's last revision."""
    if not path.is_file():
        cause = "this is a folder or a pipe, not a file" if path.exists() else "no such file"
        raise InputError(f"{path}: {cause}.")
    if not is_dump(path):
        yield from ((table, History.of(table)) for table in read_file(path))
        return
    from natkey_dagster.histories.dump import read_histories

    for page in read_histories(path, paragraphs=paragraphs):
        revision_id, (snapshot, lineup) = next(reversed(page.revisions.items()))
        for position, (history, version) in lineup.items():
            table = version.table.copy()
            table.line, table.revision_id = snapshot.placements[position].line, revision_id
            yield table, history
