"""Tables from databases and spreadsheets, written apart from the made-up ones that train."""

from random import Random

import pytest

from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.synthetic_tables import made_up_exports
from natkey_dagster.tables.table import Markup, Table

COUNTRIES = {"Peru": "PER", "Kenya": "KEN", "Norway": "NOR", "Japan": "JPN", "New Zealand": "NZL"}
PEAKS = ["Mount Arlen", "Grey Tor", "Pico Alto", "Sorrel Peak", "Ben Varra", "Black Fell"]


def key_of(header, rows, markup=None):
    """Each None is a measurement."""
    random = Random(0)
    rows = [[str(cell or round(random.uniform(1, 900), 3)) for cell in row] for row in rows]
    features = describe([PredictionTarget.of(Table(rows, [header.split(",")], markup))])
    key = KeyModel.shipped().predict(features, 1)[0].key
    return key and key.columns


def test_a_name_and_a_code_that_serve_equally_well_give_a_key():
    rows = [(*country, year, None) for country in COUNTRIES.items() for year in range(2000, 2010)]
    assert key_of("Country Name,Country Code,Year,Value", rows) in {(0, 2), (1, 2)}


def test_a_year_may_stand_far_from_its_country():
    rows = [
        (*country, "North" if country[0] < "L" else "South", "high", year, None)
        for country in COUNTRIES.items()
        for year in range(2018, 2024)
    ]
    assert key_of("country,code,region,income,year,value", rows) in {(0, 4), (1, 4)}


@pytest.mark.parametrize(
    ("header", "rows", "key"),
    [
        ("latitude,longitude,summit", [(None, None, peak) for peak in PEAKS], (2,)),
        ("turnover,invoice_no", [(None, 7001 + row) for row in range(30)], (1,)),
        ("x,y,z", [(None, None, None)] * 40, None),
        (
            "rainfall,summit,year",
            [(None, peak, year) for peak in PEAKS for year in range(2015, 2020)],
            (1, 2),
        ),
    ],
)
def test_a_unique_measurement_in_front_is_no_key(header, rows, key):
    assert key_of(header, rows) == key


def test_the_numbered_parts_of_a_whole_need_both_columns_wherever_they_stand():
    rows = [(f"ART-{n * 7 % 11}", 500 + n // 3, n * 5 % 4 + 1, "kg", n % 3 + 1) for n in range(60)]
    assert key_of("article,shipment_id,units,measure,item_no", rows) == (1, 4)


def test_two_dimensions_with_two_names_each_and_a_period_give_one_column_of_each():
    series = {"Births": "BIR", "Deaths": "DTH", "Arrivals": "ARR"}
    rows = [
        (*c, *s, y, None)
        for c in COUNTRIES.items()
        for s in series.items()
        for y in range(2011, 2019)
    ]
    key = key_of("State,State Code,Series,Series Code,Year,Amount", rows)
    assert [column // 2 for column in key] == [0, 1, 2]


def test_two_good_keys_do_not_cancel_each_other():
    rows = [
        (PEAKS[n % 6], f"m{n * 7919 % 10007}@example.org", 4000 + n * 37 % 301) for n in range(300)
    ]
    assert key_of("branch,mail,member_id", rows) in {(1,), (2,)}


def test_a_picture_with_alternative_text_loses_to_the_name_beside_it():
    rows = [(f"{peak} Nordwand", peak, None) for peak in PEAKS]
    assert key_of("Bild,Gipfel,Höhe", rows, [[Markup(images=1), None, None]] * len(rows)) == (1,)


def test_made_up_exports_are_repeatable_and_their_keys_tell_the_rows_apart():
    labels = made_up_exports(24)
    assert labels == made_up_exports(24)
    for label in labels:
        rows = label.target.version.table.rows
        for key in label.global_keys + label.local_keys:
            assert len({tuple(row[column] for column in key) for row in rows}) > 0.9 * len(rows)
