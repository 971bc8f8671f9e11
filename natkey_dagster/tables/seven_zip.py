"""The one file in a 7z archive, as a stream.

py7zr's own extraction pushes 128 MB at a time into a writer. Pulling from its decompressor needs
no thread, and stops when the reader does.
"""

import io
from typing import Any, BinaryIO

import py7zr
from py7zr.exceptions import ArchiveError, PasswordRequired

_BLOCK = 1 << 16


class SevenZipMember(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        try:
            archive = py7zr.SevenZipFile(file)
            members = [member for member in archive.files if not member.emptystream]
            if len(members) != 1:
                raise ValueError(f"the archive holds {len(members)} files, and must hold one")
            (member,) = members
            self._decompressor = member.folder.get_decompressor(member.compressed or 0)
        except (ArchiveError, PasswordRequired) as error:
            raise ValueError(error.args[-1]) from error
        self._file = file
        self._remaining = member.uncompressed
        self._crc = member.crc32
        self._needs_input = True
        file.seek(archive.worker.src_start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while self._remaining and not data:
            data = self._decompress(min(len(buffer), self._remaining))
        self._remaining -= len(data)
        if not self._remaining and self._crc not in (None, self._decompressor.digest):
            raise ValueError("the checksum does not match")
        buffer[: len(data)] = data
        return len(data)

    def _decompress(self, size: int) -> bytes:
        # py7zr reads a block at every call. History shrinks a thousandfold, so unused input would
        # pile up in memory: let it read only when it has run dry.
        self._decompressor.block_size = _BLOCK if self._needs_input else 0
        position = self._file.tell()
        data = self._decompressor.decompress(self._file, size)
        if not data and self._needs_input and self._file.tell() == position:
            raise EOFError("the archive ends too early")
        self._needs_input = len(data) < size
        return data
