"""A dump's files brought into a folder: measured first, resumed if broken, and verified."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
from rich.filesize import decimal

from natkey_dagster.atomic import write_atomically
from natkey_dagster.dumps import web
from natkey_dagster.dumps.checksums import Checksums
from natkey_dagster.dumps.manifest import ListedFile
from natkey_dagster.dumps.mirror import Offer
from natkey_dagster.progress import progress, say, track

# Ranges and checksums are about the stored bytes.
_AS_STORED = {"Accept-Encoding": "identity"}


@dataclass(frozen=True)
class Download:
    client: httpx.Client
    offer: Offer
    folder: Path
    checksums: Checksums

    def plan(self) -> list[ListedFile]:
        """Find the files still to fetch, say their size, and refuse if the disk lacks the room."""
        offer = self.offer
        missing = [
            self._sized(file)
            for file in track(offer.listing.files, "Checking files")
            if not self.checksums.matches(self.folder / file.name, file)
        ]
        needed = sum(max((file.size or 0) - self._received(file), 0) for file in missing)
        free = shutil.disk_usage(next(filter(Path.exists, (self.folder / "_").parents))).free
        amount = ("at least " if any(f.size is None for f in missing) else "") + decimal(needed)
        say(
            f"{offer.wiki} {offer.date}, {offer.kind}: {len(missing)} of "
            f"{len(offer.listing.files)} files to fetch, {amount}; {decimal(free)} free."
        )
        if needed > free:
            raise web.FetchError(
                f"{self.folder} needs {amount}, and its disk has {decimal(free)} free. "
                "Make room, or choose another --home."
            )
        return missing

    def run(self) -> list[Path]:
        """Fetch what is missing. A file has its name only once it is whole and verified."""
        missing = self.plan()
        try:
            write_atomically(self.folder / self.offer.manifest_name, self.offer.manifest)
            with progress("Fetching", sum(file.size or 0 for file in missing) or None) as advance:
                for file in missing:
                    self._fetch(file, advance)
        except OSError as error:
            raise web.FetchError(
                f"{self.folder} cannot be written: {error.strerror}. The next fetch resumes."
            ) from error
        return [self.folder / file.name for file in self.offer.listing.files]

    def _sized(self, file: ListedFile) -> ListedFile:
        url = self.offer.url + file.name

        def ask() -> ListedFile:
            with web.request(self.client, "HEAD", url, _AS_STORED) as response:
                length = response.headers.get("Content-Length", "")
                return file._replace(size=int(length) or None if length.isdecimal() else None)

        return web.retrying(ask, url) if file.size is None else file

    def _fetch(self, file: ListedFile, advance: Callable[[float], None]) -> None:
        """A bad checksum gets one more try from the start: the kept part may be at fault."""
        part, url = self._part(file), self.offer.url + file.name
        advance(self._received(file))
        for _ in range(2):
            web.retrying(partial(self._resume, file, advance), url)
            if file.digest_of(part) == file.digest:
                self.checksums.remember(part.replace(self.folder / file.name), file)
                return
            advance(-self._received(file))
            part.unlink()
        raise web.FetchError(
            f"{url} does not match the {file.algorithm} checksum in its manifest. It was fetched "
            "twice and thrown away; try another --mirror."
        )

    def _resume(self, file: ListedFile, advance: Callable[[float], None]) -> None:
        had = self._received(file)
        if file.size and had >= file.size:
            return
        headers = {**_AS_STORED, "Range": f"bytes={had}-"} if had else _AS_STORED
        try:
            with web.request(self.client, "GET", self.offer.url + file.name, headers) as response:
                self._receive(response, file, advance)
        except web.PassingError as error:
            error.made_progress = self._received(file) > had
            raise

    def _receive(
        self, response: httpx.Response, file: ListedFile, advance: Callable[[float], None]
    ) -> None:
        with self._part(file).open("ab") as part:
            if response.status_code == 416:  # Nothing is left to send. The checksum decides.
                return
            if response.status_code != 206:  # The server ignores ranges and starts over.
                advance(-part.tell())
                part.seek(part.truncate(0))
            for chunk in response.iter_raw():
                advance(part.write(chunk))
                if file.size and part.tell() > file.size:
                    return
            part.flush()
            os.fsync(part.fileno())
            # Without a length, a broken connection looks like the end of the file.
            if "Content-Length" not in response.headers and part.tell() < (file.size or 0):
                raise web.PassingError("the connection closed early")

    def _part(self, file: ListedFile) -> Path:
        return self.folder / f".{file.name}.part"

    def _received(self, file: ListedFile) -> int:
        part = self._part(file)
        return part.stat().st_size if part.exists() else 0
