"""The tables in any file that a user brings."""

from collections.abc import Iterator
from pathlib import Path

from natkey_dagster.dumps.export import is_dump
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.inputs import files_of
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.table import Table


def read_subjects(path: Path, paragraphs: bool = True) -> Iterator[tuple[Table, History]]:
    """Each table of a file, a folder or `-`, with its history."""
    with files_of(path) as files:
        for file, name in files.items():
            if is_dump(file):
                yield from _newest_in(file, paragraphs)
            else:
                yield from ((table, History.of(table)) for table in read_file(file, name=name))


def _newest_in(path: Path, paragraphs: bool) -> Iterator[tuple[Table, History]]:
    """The tables of each page's last revision."""
    from natkey_dagster.histories.dump import read_histories

    for page in read_histories(path, paragraphs=paragraphs):
        revision_id, (snapshot, lineup) = next(reversed(page.revisions.items()))
        for position, (history, version) in lineup.items():
            table = version.table.copy()
            table.line, table.revision_id = snapshot.placements[position].line, revision_id
            yield table, history
