"""Output written into a folder of the user's, without harm to what else is there."""

import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from natkey_dagster.errors import InputError

RECORD = ".natkey-outputs"
"""Lists each file that natkey wrote here, and so may replace or delete."""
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
    _refuse_others(folder, set(names) - _recorded(folder))
    with _scratch_in(folder) as scratch:
        yield scratch
        ours, new = _recorded(folder), _files(scratch, names)
        _refuse_others(folder, new - ours)
        _record(folder, scratch, ours | new | set(names))
        for name in names:
            if (scratch / name).is_dir():
                (folder / name).mkdir(exist_ok=True)
        for path in new:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / path).replace(folder / path)
        for path in (ours & _files(folder, names)) - new:
            (folder / path).unlink()
        others = {path for path in ours if _top(path) not in names}
        _record(folder, scratch, others | new | set(names))


def _top(path: str) -> str:
    return path.partition("/")[0]


def _refuse_others(folder: Path, paths: Collection[str]) -> None:
    for path in sorted(paths):
        if (folder / path).exists():
            raise InputError(
                f"{folder / path} exists, and natkey did not write it. "
                "Move it away, or name another folder."
            )


def _files(folder: Path, names: Collection[str]) -> set[str]:
    found = (path for name in names for path in (folder / name, *(folder / name).rglob("*")))
    return {path.relative_to(folder).as_posix() for path in found if path.is_file()}


def _recorded(folder: Path) -> set[str]:
    if not (folder / RECORD).exists():
        return set()
    lines = set((folder / RECORD).read_text(encoding="utf-8").splitlines())
    unlisted = set(map(_top, lines)) - {_top(line) for line in lines if "/" in line}
    return lines | set(filter(_WRITTEN_BY_FIRST_RELEASE.fullmatch, _files(folder, unlisted)))


def _record(folder: Path, scratch: Path, paths: set[str]) -> None:
    (scratch / RECORD).write_text("\n".join(sorted(paths)), encoding="utf-8")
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
