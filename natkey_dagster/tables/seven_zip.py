"""The one file in a 7z archive, as a stream.

py7zr's own extraction pushes 128 MB at a time into a writer. Pulling from its decompressor needs
no thread, and stops when the reader does.
"""

import io
from typing import Any, BinaryIO

import py7zr
from py7zr.exceptions import ArchiveError, PasswordRequired


class SevenZipMember(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        try:
            archive = py7zr.SevenZipFile(file)
            members = [member for member in archive.files if not member.emptystream]
            if len(members) != 1:
                raise ValueError(f"the archive holds {len(members)} files, and must hold one")
            (member,) = members
            self._decompressor = member.folder.get_decompressor(member.compressed)
        except (ArchiveError, PasswordRequired) as error:
            raise ValueError(error.args[-1]) from error
        # History shrinks a thousandfold, and py7zr reads a block for every step of output.
        self._decompressor.block_size = 1 << 16
        self._file = file
        self._remaining = member.uncompressed
        self._crc = member.crc32
        file.seek(archive.worker.src_start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while self._remaining and not data:
            position = self._file.tell()
            data = self._decompressor.decompress(self._file, min(len(buffer), self._remaining))
            if not data and self._file.tell() == position:
                raise EOFError("the archive ends too early")
        self._remaining -= len(data)
        if not self._remaining and self._crc not in (None, self._decompressor.digest):
            raise ValueError("the checksum does not match")
        buffer[: len(data)] = data
        return len(data)
