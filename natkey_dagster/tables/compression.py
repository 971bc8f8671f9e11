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
SIGNATURES = {b"BZh": ".bz2", b"\x1f\x8b": ".gz", b"\xfd7zXZ": ".xz", b"7z\xbc\xaf": ".7z"}
# Each library has its own way of saying that a stream is damaged.
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, lzma.LZMAError, zlib.error)


def content_suffix(path: Path) -> str:
    """The lower-case suffix of what the file holds: `.csv` for `a.csv.gz`."""
    is_compressed = path.suffix.lower() in _DECOMPRESSORS
    return (path.with_suffix("") if is_compressed else path).suffix.lower()


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """Stream the content of a plain, bz2, gz, xz or 7z file.

    Reading raises DamagedError where the stream is bad.
    """
    with open_measured(path) as (stream, _):
        yield stream


@contextmanager
def open_measured(path: Path) -> Iterator[tuple[BinaryIO, Callable[[], int]]]:
    """As `open_binary`, with a function that tells how many stored bytes have been read."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
    with file:
        opener = _DECOMPRESSORS.get(path.suffix.lower())
        if opener is None:
            yield file, file.tell
            return
        with _naming_damage(path):
            source = opener(file)
        # indexed_bzip2 leaves the file's position alone, and counts in bits.
        tell = (lambda: source.tell_compressed() // 8) if opener is _open_bz2 else file.tell
        with io.BufferedReader(_Decompressed(source, path)) as stream:
            yield stream, tell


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
