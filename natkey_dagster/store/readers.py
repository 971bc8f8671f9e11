"""Which files are still needed by connections that were opened before the last publication.

A warehouse file that is replaced keeps a second name for as long as any process has it open.
"""

import fcntl
import signal
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from natkey_dagster.store.home import Home

GRACE = 24 * 3600
"""Seconds for which a file counts as open where the system cannot tell."""


def retire(home: Home) -> None:
    """Call this just before the warehouse file is replaced."""
    _folder(home).mkdir(exist_ok=True)
    with suppress(OSError):  # There is no file yet, or the file system has no links.
        (_folder(home) / f"{int(time.time())}-{uuid.uuid4().hex}").hardlink_to(home.warehouse)


def open_warehouses(home: Home) -> Iterator[Path]:
    """The retired files that are open. The others are deleted."""
    for path in sorted(_folder(home).glob("*-*")):
        if _is_open(path):
            yield path
        else:
            path.unlink()


def _folder(home: Home) -> Path:
    return home.root / "readers"


def _is_open(path: Path) -> bool:
    """Linux grants a write lease only on a file that no one else has open."""
    with path.open("rb") as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # A broken lease must not kill us.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        except BlockingIOError:
            return True
        except (OSError, AttributeError):
            return time.time() - int(path.name.partition("-")[0]) < GRACE
    return False
