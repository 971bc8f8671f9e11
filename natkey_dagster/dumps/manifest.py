"""The lists of files and checksums that Wikimedia publishes beside a dump."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from natkey_dagster.errors import InputError
from natkey_dagster.progress import say

EXPORT_MANIFEST = "SHA256SUMS"
LEGACY_MANIFEST = "dumpstatus.json"
DAILY_MANIFEST = "*-md5sums.txt"

# The jobs of a legacy dump whose files hold every article.
_WHOLE_JOBS = re.compile(
    r"metahistory(bz2|7z)dump|(articles|articlesmultistream|metacurrent)dump(recombine)?"
)
_PLAIN_NAME = re.compile(r"\w[\w.+-]{0,200}", re.ASCII)
_CHECKSUM_LINE = re.compile(r"([0-9a-fA-F]{32,64})\s+\*?(?:\./)?(.+)")
_EXPORT_NAME = re.compile(
    r"(?P<dump>\w+-\d{4}-\d\d-\d\d)-p(?P<first>\d+)(?:p(?P<last>\d+)|r\d+r\d+)\.xml(?:\.\w+)?"
)
_MAX_GAP = 10_000
"""Page ids before or between the files of an export. Those of deleted pages are unused."""
_INCREMENT = "-pages-meta-hist-incr."


class ListedFile(NamedTuple):
    name: str
    """Never a path: it is safe to put inside a folder."""
    algorithm: str
    digest: str
    size: int | None = None

    def digest_of(self, path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, self.algorithm).hexdigest()


class Listing(NamedTuple):
    """The export XML files of one dump."""

    files: tuple[ListedFile, ...]
    is_whole: bool
    """Whether they hold every article, unlike an increment."""
    job: str = ""


def parse_manifest(name: str, content: bytes, source: object) -> list[Listing]:
    """The finished dumps that the manifest with this file name lists. Errors name `source`."""
    try:
        if name == LEGACY_MANIFEST:
            listings = list(_legacy_listings(json.loads(content)))
        elif name == EXPORT_MANIFEST:
            files = _xml_files(_checksum_lines(content, "sha256"))
            listings = [Listing(files, _is_published_export([file.name for file in files]))]
        else:
            files = _xml_files(_checksum_lines(content, "md5"))
            listings = [Listing(tuple(file for file in files if is_increment(file.name)), False)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{source} is not a usable manifest: {cause}.") from error
    return [listing for listing in listings if listing.files]


def listings_in(folder: Path) -> Iterator[Listing]:
    """The dumps that the manifests in a folder list, whether or not their files are there."""
    for pattern in (EXPORT_MANIFEST, LEGACY_MANIFEST, DAILY_MANIFEST):
        for path in sorted(folder.glob(pattern)):
            yield from parse_manifest(path.name, path.read_bytes(), path)


def is_whole(files: Iterable[Path]) -> bool:
    """Whether a published manifest beside the files lists exactly these as a whole dump.

    Pages missing from a whole dump count as gone, so the checksums must match too.
    """
    paths = list(files)
    folders = {path.parent.resolve() for path in paths}
    if len(folders) != 1:
        return False
    folder, names = folders.pop(), {path.name for path in paths}
    try:
        return any(
            listing.is_whole
            and {file.name for file in listing.files} == names
            and all(_is_as_listed(folder / file.name, file) for file in listing.files)
            for listing in listings_in(folder)
        )
    except InputError as error:
        say(f"The files do not count as a whole dump: {error}")
        return False


def _is_published_export(names: list[str]) -> bool:
    """Whether these are named as the files of one export, with ranges that cover a wiki's pages.

    Anyone can write a SHA256SUMS, for pages that they exported or for the parts that they fetched.
    """
    parts = [part for name in names if (part := _EXPORT_NAME.fullmatch(name))]
    if len(parts) < len(names) or len({part["dump"] for part in parts}) != 1:
        return False
    ranges = sorted((int(part["first"]), int(part["last"] or part["first"])) for part in parts)
    gaps = (first - last for (_, last), (first, _) in pairwise([(0, 0), *ranges]))
    return ranges[0][0] < ranges[-1][1] and max(gaps) <= _MAX_GAP


def _is_as_listed(path: Path, file: ListedFile) -> bool:
    if file.digest_of(path) != file.digest:
        raise InputError(f"{path} does not match the checksum in its manifest.")
    return True


def is_export(name: str) -> bool:
    return _EXPORT_NAME.fullmatch(name) is not None


def last_page_id(names: Iterable[str]) -> int | None:
    """Where the files of an export say that they end."""
    parts = filter(None, map(_EXPORT_NAME.fullmatch, names))
    return max((int(part["last"] or part["first"]) for part in parts), default=None)


def is_increment(name: str) -> bool:
    return _INCREMENT in name


def _checksum_lines(content: bytes, algorithm: str) -> Iterator[ListedFile]:
    for line in filter(None, map(str.strip, content.decode().splitlines())):
        found = _CHECKSUM_LINE.fullmatch(line)
        if found is None:
            raise ValueError(f"{line[:80]!r} is not a checksum and a file name")
        yield ListedFile(found[2], algorithm, found[1].lower())


def _legacy_listings(status: dict) -> Iterator[Listing]:
    for job, entry in status["jobs"].items():
        if _WHOLE_JOBS.fullmatch(job) and entry["status"] == "done":
            files = (_legacy_file(name, about) for name, about in entry["files"].items())
            yield Listing(_xml_files(files), True, job)


def _legacy_file(name: str, about: dict) -> ListedFile:
    algorithm = "sha1" if "sha1" in about else "md5"
    return ListedFile(name, algorithm, about[algorithm].lower(), int(about["size"]))


def _xml_files(files: Iterable[ListedFile]) -> tuple[ListedFile, ...]:
    """Leave out indexes and the like, and refuse a name that could lead out of a folder."""
    by_name = {file.name: file for file in files}
    for name in by_name:
        if not _PLAIN_NAME.fullmatch(name):
            raise ValueError(f"{name[:80]!r} is not a plain file name")
    return tuple(file for name, file in sorted(by_name.items()) if ".xml" in name)
