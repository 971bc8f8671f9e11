import datetime
from decimal import Decimal

import pytest
from csvw import Column

from natkey_dagster.outputs.exports.datatypes import describe_column
from natkey_dagster.tables.table import Table
from natkey_dagster.values.typed import type_table


def described(texts, language="en", header="Figure", is_key=False, scale=1):
    values = type_table(Table([["a", text] for text in texts], [["Name", header]]), language)
    return describe_column(
        [(t, row[1]) for t, row in zip(texts, values, strict=True)], is_key, scale
    )


@pytest.mark.parametrize(
    ("language", "texts", "values"),
    [
        ("en", ["7", "-12", "", "n/a"], [7, -12, None, None]),
        ("en", ["1,200", "35"], [1200, 35]),
        ("en", ["1,200.5", "0.25"], [Decimal("1200.5"), Decimal("0.25")]),
        ("en", ["42.5%", "—"], [Decimal("0.425"), None]),
        ("de", ["1.200", "35"], [1200, 35]),
        ("de", ["1,200", "4,5"], [Decimal("1.2"), Decimal("4.5")]),
        ("fr", ["12 345,6"], [Decimal("12345.6")]),
        ("en", ["2001-05-03"], [datetime.datetime(2001, 5, 3)]),
        ("de", ["03.05.2001"], [datetime.datetime(2001, 5, 3)]),
        ("en", ["5/3/2001", "5/13/2001"], [datetime.datetime(2001, 5, day) for day in (3, 13)]),
    ],
)
def test_an_independent_reader_gets_the_values(language, texts, values):
    column = Column.fromvalue({"name": "figure", **described(texts, language)})
    assert [column.read(text) for text in texts] == values


@pytest.mark.parametrize("texts", [["1", "some"], ["3 May 2001"], ["5 km"], ["007"], ["", "—"]])
def test_a_column_that_csvw_cannot_read_is_text(texts):
    assert described(texts) == {"datatype": "string"}


def test_a_key_is_typed_only_if_rows_keep_their_names():
    assert described(["2001", "2002"], is_key=True) == {"datatype": "integer"}
    assert described(["1,200"], is_key=True) == {"datatype": "string"}


def test_figures_under_a_scale_word_are_declared_as_written():
    assert described(["0.25"], header="Viewers (millions)", scale=1e6) == {"datatype": "decimal"}
