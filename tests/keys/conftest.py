import pytest

from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.tables.table import Table


@pytest.fixture(scope="session")
def small_base():
    """A twelfth of the shipped examples, whole pages at a time."""
    examples = Examples.shipped()
    return examples.where(examples.folds(12) == 0)


@pytest.fixture
def measure():
    """The features of each column of a table or target."""

    def by_column(target):
        return describe(
            [PredictionTarget.of(target) if isinstance(target, Table) else target]
        ).to_dicts()

    return by_column


@pytest.fixture
def key_of():
    """The columns of a table's key, by the shipped model unless another is given."""

    def predicted(table, model=None):
        (prediction,) = (model or KeyModel.shipped()).predict(
            describe([PredictionTarget.of(table)]), 1
        )
        return prediction.key and prediction.key.columns

    return predicted


@pytest.fixture
def evolving():
    """The last of some versions, each given as rows and column ids."""

    def target(*states):
        versions = [
            Version(Table(rows), ids, content_id=hash(str(rows)) or 1) for rows, ids in states
        ]
        return PredictionTarget(History("evolving", versions), versions[-1])

    return target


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
