import pytest

from natkey_dagster.defs.instance import opened
from natkey_dagster.store.home import Home


@pytest.fixture
def home():
    return Home.at().create()


@pytest.fixture
def instance(home):
    with opened(home) as instance:
        yield instance
