import pytest

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.wikitext.page import read_wikitext


@pytest.fixture(autouse=True)
def _no_user_templates(monkeypatch):
    monkeypatch.delenv("NATKEY_TEMPLATES", raising=False)


@pytest.fixture
def tables():
    """Reads all the tables of a page."""
    return lambda page: list(read_wikitext(page, Dialect.of()))


@pytest.fixture
def table(tables):
    """Reads a table from the lines between its {| and its |}."""
    return lambda body, attributes="": tables(f"{{| {attributes}\n{body}\n|}}")[0]


@pytest.fixture
def read(tmp_path):
    """Reads the tables of a file with this name and content."""

    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(tmp_path / name))

    return read
