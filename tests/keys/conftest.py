import pytest

from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.tables.table import Table


@pytest.fixture(scope="session")
def small_base():
    """A twelfth of the shipped examples, whole pages at a time."""
    examples = Examples.shipped()
    return examples.where(examples.folds(12) == 0)


@pytest.fixture
def measure():
    """The features of a table or subject, by candidate."""

    def by_candidate(subject, corpus=None):
        subject = Subject.of(subject) if isinstance(subject, Table) else subject
        return {tuple(row["columns"]): row for row in describe([subject], corpus).to_dicts()}

    return by_candidate


@pytest.fixture
def evolving():
    """The last of some versions, each given as rows and column ids."""

    def subject(*states):
        versions = [
            Version(Table(rows), ids, content_id=hash(str(rows)) or 1) for rows, ids in states
        ]
        return Subject(History("evolving", versions), versions[-1])

    return subject


@pytest.fixture
def films():
    return Table(
        [
            ["1998", "The Salt Road", "Mara", ""],
            ["2001", "Winter Orchard", "Nurse Hale", "Short film"],
            ["2001", "Nine Lanterns", "Ida", ""],
            ["2004", "A Quiet Tide", "Mara", ""],
        ],
        [["Year", "Title", "Role", "Notes"]],
        id="films",
        page_title="An actor",
        section="Filmography",
    )
