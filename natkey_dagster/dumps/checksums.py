"""Files checked against their manifest, each read only once."""

from dataclasses import dataclass
from pathlib import Path

from natkey_dagster.atomic import write_atomically
from natkey_dagster.dumps.manifest import ListedFile


@dataclass(frozen=True)
class Checksums:
    """Digests are remembered in `folder`, for as long as their file is not touched."""

    folder: Path

    def matches(self, path: Path, listed: ListedFile) -> bool:
        if not path.is_file() or listed.size not in (None, path.stat().st_size):
            return False
        note = self._note(path, listed.algorithm)
        if not note.exists():
            write_atomically(note, listed.digest_of(path).encode())
        return note.read_text() == listed.digest

    def remember(self, path: Path, listed: ListedFile) -> None:
        """Record that natkey has just fetched and verified the file."""
        write_atomically(self._note(path, listed.algorithm), listed.digest.encode())
        self._mark(path).touch()

    def was_fetched(self, path: Path) -> bool:
        """False for a file that someone else put there."""
        return self._mark(path).exists()

    def _mark(self, path: Path) -> Path:
        return self.folder / f"{path.name}-{path.stat().st_size}.fetched"

    def _note(self, path: Path, algorithm: str) -> Path:
        state = path.stat()
        return self.folder / f"{state.st_ino}-{state.st_size}-{state.st_ctime_ns}.{algorithm}"
