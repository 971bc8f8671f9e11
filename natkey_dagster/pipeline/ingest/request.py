"""What a run asks of a partition."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from natkey_dagster.dumps.export import is_dump
from natkey_dagster.dumps.manifest import is_increment
from natkey_dagster.errors import InputError


class Selection(NamedTuple):
    """A part of each file to try: these titles, or the first so many articles."""

    titles: tuple[str, ...] = ()
    limit: int | None = None

    @classmethod
    def of(cls, titles: Iterable[str], limit: int | None) -> "Selection":
        """Titles may be in any case, and spelled as in a URL."""
        return cls(tuple(title.replace("_", " ").lower() for title in titles), limit)

    @property
    def is_partial(self) -> bool:
        return bool(self.titles) or self.limit is not None


EVERYTHING, ONLY_TEMPLATES = Selection(), Selection(limit=0)


class DumpFile(NamedTuple):
    path: Path
    selection: Selection = EVERYTHING

    @property
    def fingerprint(self) -> str:
        """Tells a file that was read before from one that was not, without reading it.

        Only the end of its path counts, so that fetched dumps stay known when their home moves.
        """
        status, place = self.path.stat(), self.path.resolve().parts[-3:]
        identity = (place, status.st_size, status.st_mtime_ns, tuple(self.selection))
        return xxh3_128_hexdigest(ascii(identity).encode())


@dataclass(frozen=True)
class Request:
    paths: tuple[Path, ...] = ()
    selection: Selection = EVERYTHING
    templates: tuple[Path, ...] = ()
    """Dumps of which only the templates and modules are read."""
    complete: bool = False
    refresh: bool = False
    yes: bool = False
    """Whether the user vouches for files that seem wrong, or that would remove much."""
    is_listed_whole: bool = False
    """Whether the files were already checked against the manifest of a whole dump."""

    def __post_init__(self) -> None:
        for path in (*self.paths, *self.templates):
            if not path.is_file():
                raise InputError(f"{path}: there is no such file.")
            if not is_dump(path):
                raise InputError(
                    f"{path}: this is not a MediaWiki export. For other files use `natkey keys`."
                )
        has_full = any(not is_increment(path.name) for path in self.paths)
        if self.complete and (not has_full or self.selection.is_partial):
            raise InputError(
                "--complete removes every page that the date's files lack. It needs a file of a "
                "full dump, not an increment, and neither --pages nor --limit."
            )

    @property
    def files(self) -> dict[str, DumpFile]:
        """By their fingerprints."""
        files = [DumpFile(path, self.selection) for path in self.paths]
        files += [DumpFile(path, ONLY_TEMPLATES) for path in self.templates]
        return {file.fingerprint: file for file in files}
