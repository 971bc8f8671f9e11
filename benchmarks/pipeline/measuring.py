"""What a command costs, measured from outside its process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from natkey_dagster.memory import ONE_THREAD

NATKEY = (sys.executable, "-m", "natkey_dagster")


class Cost(NamedTuple):
    cpu: float
    """Seconds, of the process and its workers together."""
    wall: float
    megabytes: float
    """The peak resident memory of the largest single process."""
    output: bytes

    @property
    def report(self) -> Any:
        return json.loads(self.output.splitlines()[-1])


def measure(*command: object, repeats: int = 1, one_thread: bool = True) -> Cost:
    """The run with the least CPU time. Without `one_thread`, libraries have their defaults."""
    inherited = {name: value for name, value in os.environ.items() if name not in ONE_THREAD}
    environment = inherited | (ONE_THREAD if one_thread else {})
    return min(_once(list(map(str, command)), environment) for _ in range(repeats))


def module(name: str, *arguments: object, **options: Any) -> Cost:
    return measure(sys.executable, "-m", f"benchmarks.pipeline.{name}", *arguments, **options)


def _once(command: list[str], environment: dict[str, str]) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=messages, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        output.seek(0)
        messages.seek(0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed:\n{messages.read().decode()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, output.read())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
