"""Files as streams of bytes, decompressed according to the last suffix of their name."""

import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from natkey_dagster.errors import InputError

_STEP = 1 << 20


class DamagedError(InputError):
    """A compressed stream that is cut short or corrupt, or is not what its suffix says."""


def _open_bz2(file: BinaryIO) -> Any:
    import indexed_bzip2

    return indexed_bzip2.open(file, parallelization=1)


def _open_7z(file: BinaryIO) -> Any:
    from natkey_dagster.tables.seven_zip import SevenZipMember

    return SevenZipMember(file)


_DECOMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".bz2": _open_bz2,
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".7z": _open_7z,
}
# Each library has its own way of saying that a stream is damaged.
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, lzma.LZMAError, zlib.error)


def content_suffix(path: Path) -> str:
    """The lower-case suffix of what the file holds: `.csv` for `a.csv.gz`."""
    is_compressed = path.suffix.lower() in _DECOMPRESSORS
    return (path.with_suffix("") if is_compressed else path).suffix.lower()


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """Stream the content of a plain, bz2, gz, xz or 7z file."""
    with open_stored(path) as file, decompressed(file, path) as stream:
        yield stream


def open_stored(path: Path) -> BinaryIO:
    """The file as it is stored. Its position tells how far decompression has come."""
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error


def decompressed(file: BinaryIO, path: Path) -> BinaryIO:
    """The content of the open `file`. Reading raises DamagedError where the stream is bad."""
    opener = _DECOMPRESSORS.get(path.suffix.lower())
    if opener is None:
        return file
    with _naming_damage(path):
        return io.BufferedReader(_Decompressed(opener(file), path))


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise DamagedError(
            f"{path} is truncated, damaged or not a {path.suffix} file ({cause})."
        ) from error


class _Decompressed(io.RawIOBase):
    def __init__(self, stream: Any, path: Path) -> None:
        self._stream = stream
        self._path = path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _naming_damage(self._path):
            return self._stream.readinto(memoryview(buffer)[:_STEP])

    def close(self) -> None:
        self._stream.close()
        super().close()
