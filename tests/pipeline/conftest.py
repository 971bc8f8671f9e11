import datetime
import itertools

import pytest

from natkey_dagster import run
from natkey_dagster.pipeline import forgetting
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.unwanted import Unwanted, find
from natkey_dagster.store.home import Home
from tests.wikis import write_dump


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def deliver(tmp_path, home):
    """Run edits as a dump of a day in February 2026."""
    numbers = itertools.count()

    def run_edits(day, *edits, wiki="testwiki", into=home, **options):
        path = write_dump(tmp_path / f"{next(numbers)}.xml", edits, wiki)
        run(path, home=into, date=f"2026-02-{day:02}", **{"workers": 1, **options})
        return path

    return run_edits


@pytest.fixture
def forget(home):
    def forget_it(day=None, pages=(), revisions=(), of=home):
        unwanted = Unwanted(day and datetime.date(2026, 2, day), pages, revisions)
        forgetting.forget(Home.at(of), find(Home.at(of), unwanted), Workers(1))

    return forget_it
