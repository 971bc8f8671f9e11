"""The tables in any file that a user brings."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from natkey_dagster.dumps.export import is_dump, read_site
from natkey_dagster.dumps.templates import TemplatePages
from natkey_dagster.errors import InputError
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.inputs import files_of
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.table import Table
from natkey_dagster.templates.pages import WikiTemplates


class FileReader:
    """Reads the files of one command. Dumps of the same wiki share their templates."""

    def __init__(
        self, paths: Sequence[Path] = (), templates: Sequence[Path] = (), paragraphs: bool = True
    ) -> None:
        """`templates` are dumps whose templates serve every file, and whose tables are not read."""
        for path in templates:
            if not (path.is_file() and is_dump(path)):
                cause = (
                    "templates must come as a MediaWiki dump" if path.exists() else "no such file"
                )
                raise InputError(f"{path}: {cause}.")
        self._files = [path for path in paths if path.is_file()]
        self._extra, self._paragraphs = templates, paragraphs
        self._pages_of, self._wiki_of = cache(TemplatePages.of), cache(_wiki_of)

    def subjects(self, path: Path) -> Iterator[tuple[Table, History]]:
        """Each table of a file, a folder or `-`, with its history."""
        with files_of(path) as files:
            for file, name in files.items():
                if wiki := self._wiki_of(file):
                    others = {*files, *self._files} - {file}
                    same_wiki = sorted(each for each in others if self._wiki_of(each) == wiki)
                    yield from self._newest_in(file, [*self._extra, *same_wiki])
                else:
                    tables = read_file(file, self._dialect, name, self._templates)
                    yield from ((table, History.of(table)) for table in tables)

    @cached_property
    def _dialect(self) -> Dialect:
        """A page of wikitext is taken to be of the wiki that its templates come from."""
        sites = [read_site(path) for path in self._extra[:1]]
        return Dialect.of(sites[0].language, sites[0].namespaces) if sites else Dialect.of()

    @cached_property
    def _templates(self) -> WikiTemplates:
        return TemplatePages(map(self._pages_of, self._extra)).templates()

    def _newest_in(self, path: Path, others: list[Path]) -> Iterator[tuple[Table, History]]:
        """The tables of each page's last revision."""
        from natkey_dagster.histories.dump import read_histories

        templates = [*map(self._pages_of, others)]
        for page in read_histories(path, paragraphs=self._paragraphs, templates=templates):
            revision_id, (snapshot, lineup) = next(reversed(page.revisions.items()))
            for position, (history, version) in lineup.items():
                table = version.table.copy()
                table.line, table.revision_id = snapshot.placements[position].line, revision_id
                yield table, history


def read_subjects(path: Path, templates: Sequence[Path] = ()) -> Iterator[tuple[Table, History]]:
    return FileReader(templates=templates).subjects(path)


def _wiki_of(path: Path) -> str:
    """Nothing for a file that is no dump. A dump that names no wiki is a wiki of its own."""
    return read_site(path).dbname or str(path) if is_dump(path) else ""
