"""Where the public data lies that benchmarks read."""

import os
from pathlib import Path

DATA = Path(os.environ.get("NATKEY_DATA") or Path(__file__).parents[2] / "shared" / "data")
