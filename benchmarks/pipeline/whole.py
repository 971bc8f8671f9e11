"""One run into a new home, to be measured from outside.

python -m benchmarks.pipeline.whole python|cli|dagster DUMP [WORKERS]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.pipeline import timed

INTERFACES = {each.__name__: each for each in (timed.cli, timed.python, timed.dagster)}


def main(interface: str, dump: str, workers: str = "") -> None:
    with tempfile.TemporaryDirectory() as home:
        INTERFACES[interface](Path(dump), Path(home), timed.DATE, int(workers) if workers else None)


if __name__ == "__main__":
    main(*sys.argv[1:])
