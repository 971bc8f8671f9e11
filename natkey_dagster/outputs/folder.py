"""Output written into a folder of the user's, without harm to what else is there."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from natkey_dagster.errors import InputError

RECORD = ".natkey-outputs"
"""Lists each file that natkey wrote here, with its digest. Until it is edited, it may go."""
_SCRATCH, _LOCK = ".natkey-partial-", ".lock"
_WRITTEN_BY_FIRST_RELEASE = re.compile(
    r"csv/[\w-]+(-\d+){3}\.csv(-metadata\.json)?|pages/[\w-]+-\d+\.html"
    r"|assets/(report\.css|(search|pages)\.js|(keys|probabilities|growth|versions)\.svg)"
)
"""Its record names only the folders."""


@contextmanager
def filling(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Yield a scratch folder, from which the `names` move to `folder` if the block succeeds.

    A name may be a folder. What natkey wrote there before goes, and all else stays.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to write into.")
    _refuse_others(folder, set(names) - {_top(line) for line in _record_of(folder)})
    with _scratch_in(folder) as scratch:
        yield scratch
        before = _record_of(folder)
        ours, new = _unedited(folder, names, before), _files(scratch, names)
        _refuse_others(folder, new - ours)
        folders = {name for name in names if (scratch / name).is_dir()}
        written = folders | {_line(scratch, path) for path in new}
        _record(folder, scratch, before | written | (ours - set(map(_path, before))))
        for name in folders:
            (folder / name).mkdir(exist_ok=True)
        for path in new:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / path).replace(folder / path)
        for path in ours - new:
            (folder / path).unlink()
        _record(folder, scratch, {line for line in before if _top(line) not in names} | written)


def _line(folder: Path, path: str) -> str:
    with (folder / path).open("rb") as file:
        return f"{path}\t{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"


def _path(line: str) -> str:
    return line.partition("\t")[0]


def _top(line: str) -> str:
    return _path(line).partition("/")[0]


def _refuse_others(folder: Path, paths: Collection[str]) -> None:
    for path in sorted(paths):
        if (folder / path).exists():
            raise InputError(
                f"{folder / path} exists, and natkey did not write it as it is. "
                "Move it away, or name another folder."
            )


def _files(folder: Path, names: Collection[str]) -> set[str]:
    found = (path for name in names for path in (folder / name, *(folder / name).rglob("*")))
    return {path.relative_to(folder).as_posix() for path in found if path.is_file()}


def _record_of(folder: Path) -> set[str]:
    if not (folder / RECORD).exists():
        return set()
    return set((folder / RECORD).read_text(encoding="utf-8").splitlines())


def _unedited(folder: Path, names: Collection[str], lines: set[str]) -> set[str]:
    """The files under these names that are as the record's lines have them."""
    listed, unlisted = set(map(_path, lines)), lines - {_top(line) for line in lines if "/" in line}
    return {
        path
        for path in _files(folder, names)
        if path in lines
        or (path in listed and _line(folder, path) in lines)
        or (_top(path) in unlisted and _WRITTEN_BY_FIRST_RELEASE.fullmatch(path))
    }


def _record(folder: Path, scratch: Path, lines: set[str]) -> None:
    (scratch / RECORD).write_text("\n".join(sorted(lines)), encoding="utf-8")
    (scratch / RECORD).replace(folder / RECORD)


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """It is locked while in use, so one without a holder was left by a process that was killed."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    for left in folder.glob(f"{_SCRATCH}*/"):
        with suppress(Timeout):
            with FileLock(left / _LOCK, blocking=False):
                pass
            shutil.rmtree(left, ignore_errors=True)
    try:
        with (
            tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch,
            FileLock(Path(scratch, _LOCK)),
        ):
            yield Path(scratch)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
