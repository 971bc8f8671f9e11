import os

import pytest
from hypothesis import settings

from benchmarks.data import DATA

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = DATA.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout. Tests that need it skip without it."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in $NATKEY_DATA")
    return SHARED


@pytest.fixture(autouse=True)
def _no_real_home(tmp_path, monkeypatch):
    monkeypatch.setenv("NATKEY_HOME", str(tmp_path / "default-home"))


@pytest.fixture(autouse=True, scope="session")
def _failures_are_not_set_aside():
    from natkey_dagster.pipeline.engine import slices

    slices.MAX_FAILURES = 0
