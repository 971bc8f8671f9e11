"""The files that a name on the command line stands for: itself, a folder's, or what is piped."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from natkey_dagster.dumps.export import is_dump
from natkey_dagster.errors import InputError, LimitError
from natkey_dagster.progress import say
from natkey_dagster.tables.compression import SIGNATURES, content_suffix
from natkey_dagster.tables.formats import BY_SUFFIX
from natkey_dagster.tables.limits import MAX_PIPED_BYTES

_STEP = 1 << 20


@contextmanager
def files_of(path: Path) -> Iterator[dict[Path, str]]:
    """Each file, with the name for its tables' ids. Piped input is kept in a temporary file."""
    if str(path) == "-":
        with _saved(sys.stdin.buffer, "stdin") as saved:
            yield {saved: saved.name}
    elif path.is_dir():
        yield {file: file.relative_to(path).as_posix() for file in _readable_in(path)}
    elif path.is_file():
        yield {path: path.name}
    elif path.exists():
        with path.open("rb") as pipe, _saved(pipe, path.name) as saved:
            yield {saved: saved.name}
    else:
        raise InputError(f"{path}: no such file.")


def _readable_in(folder: Path) -> list[Path]:
    """Without hidden files and folders, and the lock files that spreadsheets leave."""
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and file.is_file()
    ]
    known = {file for file in files if content_suffix(file) in (".txt", *BY_SUFFIX)}
    known |= {file for file in files if ".xml" in file.name and is_dump(file)}
    if others := [file for file in files if file not in known]:
        more = f" and {len(others) - 1:,} more" * (len(others) > 1)
        say(f"Left out {others[0]}{more}: not a format of tables.")
    return sorted(known)


@contextmanager
def _saved(pipe: BinaryIO, name: str) -> Iterator[Path]:
    """A message about the temporary file names the pipe instead."""
    part = pipe.read(_STEP)
    suffix = next((suffix for mark, suffix in SIGNATURES.items() if part.startswith(mark)), "")
    with tempfile.TemporaryDirectory(prefix="natkey-") as folder:
        path = Path(folder, name.removesuffix(suffix) + suffix)
        with path.open("wb") as file:
            while part:
                if file.tell() + len(part) > MAX_PIPED_BYTES:
                    raise LimitError(f"{name}: more than {MAX_PIPED_BYTES:,} bytes; give a file")
                file.write(part)
                part = pipe.read(_STEP)
        try:
            yield path
        except InputError as error:
            raise type(error)(str(error).replace(str(path), name)) from error
