"""Output written into a folder of the user's, without harm to what else is there."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import InputError

RECORD = ".natkey-outputs"
"""Lists the files and folders that natkey wrote here, and so may replace."""


@contextmanager
def filling(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Yield a scratch folder, from which the `names` move to `folder` if the block succeeds."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to write into.")
    record = folder / RECORD
    ours = set(record.read_text(encoding="utf-8").split()) if record.exists() else set()
    for name in names:
        if name not in ours and (folder / name).exists():
            raise InputError(
                f"{folder / name} exists, and natkey did not write it. "
                "Move it away, or name another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".natkey-", dir=folder) as temporary:
        scratch = Path(temporary)
        yield scratch
        write_atomically(record, "\n".join(sorted({*ours, *names})).encode())
        for name in names:
            if (folder / name).is_dir():
                (folder / name).rename(scratch / f"{name}.old")
            (scratch / name).replace(folder / name)
