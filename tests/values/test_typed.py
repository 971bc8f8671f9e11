import datetime
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natkey_dagster.tables.table import Item, Markup, Table
from natkey_dagster.values.language import language_named, language_of, widespread_months
from natkey_dagster.values.typed import type_table
from natkey_dagster.values.units import convert


def column(texts, header="Figure", language="en"):
    table = Table([["a", text] for text in texts], [["Name", header]])
    return [row[1] for row in type_table(table, language)]


def numbers(*arguments, **options):
    return [value.number for value in column(*arguments, **options)]


@pytest.mark.parametrize(
    ("language", "text", "number", "unit"),
    [
        ("en", "52,508", 52508, None),
        ("en", "1.250", 1.25, None),
        ("en", "−3.10", -3.1, None),
        ("en", "42.1%", 42.1, "%"),
        ("en", "$1.1 million", 1_100_000, "$"),
        ("en", "-£3bn", -3e9, "£"),
        ("en", "US$2.5 billion", 2.5e9, "US$"),
        ("en", "1,23,456", 123456, None),
        ("en", "5.6 miles (9.0 km)", 5.6, "mi"),
        ("en", "94,361 km2", 94361, "km²"),
        ("en", "61,493 (45.04%)", 61493, None),
        ("en", "c. 300†", 300, None),
        ("en", "4th", 4, None),
        ("ru", "↘ 2 633 802", 2633802, None),
        ("en", "12 1⁄2", 12.5, None),
        ("en", "1½", 1.5, None),
        ("en", "6 ft 2 in", 74, "in"),
        ("en", "2:17.27", 137.27, "s"),
        ("en", "2h 50' 32\"", 10232, "s"),
        ("de", "1.234", 1234, None),
        ("de", "1,234", 1.234, None),
        ("de", "1.234,5 €", 1234.5, "€"),
        ("de", "2,5 Millionen", 2.5e6, None),
        ("de", "2 Billionen", 2e12, None),
        ("de", "310 Einwohner/km²", 310, "/km²"),
        ("fr", "12\u202f345,6", 12345.6, None),
        ("tr", "% 0,04", 0.04, "%"),
        ("ru", "3,2 млн км²", 3.2e6, "km²"),
        ("ja", "1兆701億円", 1.0701e12, "円"),
        ("ja", "１３１,３８９人", 131389, None),
        ("ar", "١٢٫٥", 12.5, None),
    ],
)
def test_numbers(language, text, number, unit):
    assert column([text], language=language)[0][:3] == (number, unit, None)


@pytest.mark.parametrize(
    ("language", "text", "date", "precision"),
    [
        ("en", "14 May 1997 (aged 24)", "1997-05-14", "day"),
        ("en", "Tuesday, Sept. 5th, 2006", "2006-09-05", "day"),
        ("en", "February, 2010", "2010-02-01", "month"),
        ("en", "2012-01-23 14:05", "2012-01-23", "day"),
        ("en", "3. März 1801", "1801-03-03", "day"),
        ("de", "01.07.1971", "1971-07-01", "day"),
        ("fr", "01/07/1971", "1971-07-01", "day"),
        ("it", "1º maggio 2004", "2004-05-01", "day"),
        ("ru", "5 марта 2010 года", "2010-03-05", "day"),
        ("dsb", "5. měrca 2010", "2010-03-05", "day"),
        ("ext", "abril de 1946", "1946-04-01", "month"),
        ("mwl", "11 de Nobembre de 1931", "1931-11-11", "day"),
        ("hr", "2. listopada 2001.", "2001-10-02", "day"),
        ("pl", "2 listopada 2001", "2001-11-02", "day"),
        ("ja", "1981年（昭和56年）9月29日", "1981-09-29", "day"),
        ("ja", "1985年", "1985-01-01", "year"),
        ("th", "5 มีนาคม พ.ศ. 2553", "2010-03-05", "day"),
    ],
)
def test_dates(language, text, date, precision):
    (value,) = column([text], language=language)
    assert (value.date, value.date_precision) == (datetime.date.fromisoformat(date), precision)


@pytest.mark.parametrize(
    "text",
    [
        "1982–1988",
        "2008-09",
        "6–2",
        "4/5",
        "<1%",
        "550,000+",
        "1980s",
        "4K",
        "▼ 3",
        "800 1600",
        "1899 Hoffenheim",
        "01/07/1971",
        "December 14",
        "30 February 2001",
        "1–6 July 2014",
        "May 2001–",
        "until 5 May 2010",
        "17:00",
        "4.9.0",
        "97 BC",
        "300 (BC)",
        "007",
        "1234567890123456",
        "(4)",
        "[4]",
    ],
)
def test_what_is_unclear_stays_null(text):
    assert column([text])[0] == (None, None, None, None, False)


def test_marks_for_a_missing_value():
    assert all(value.is_missing for value in column(["", "—", "?", "N/A", "TBA", "..."]))
    assert column(["1", "2", "NA"])[2].is_missing
    assert not column(["EU", "AS", "NA"])[2].is_missing


def test_the_column_overrules_the_language():
    assert numbers(["1.183", "2.796.102"]) == [1183, 2796102]
    assert numbers(["1,183", "4,6"]) == [1.183, 4.6]
    assert numbers(["1,183", "2,796,102"], language="de") == [1183, 2796102]
    assert numbers(["1,183", "952"], language="de") == [1183, 952]
    assert numbers(["12.500"], "Einwohner") == [12500]
    assert numbers(["1,183", "4,6", "2,796,102"]) == [None, 4.6, 2796102]


def test_without_a_language_only_the_table_counts():
    assert numbers(["1.183"], language="") == [None]
    assert type_table(Table([["1.183", "4,6"]]))[0][0].number == 1183


def test_the_order_of_a_date_is_the_columns():
    assert column(["01/07/1971", "12/31/1971"], language="fr")[0].date.month == 1
    assert column(["01/07/1971", "31/12/1971"])[0].date.month == 7
    assert column(["2008-09", "2011-03"])[0].date == datetime.date(2008, 9, 1)


def test_years_are_told_from_other_numbers():
    assert column(["1982"], "Year(s)")[0][:4] == (1982, None, datetime.date(1982, 1, 1), "year")
    assert column(["1982", "1991"], "Won")[0].date_precision == "year"
    for texts, header in [(["1982", "77"], "Runs"), (["1982", "1991"], "Population")]:
        assert column(texts, header)[0][:3] == (1982, None, None)


def test_names_codes_and_versions_are_no_numbers():
    assert numbers(["Red", "Fearless", "1989", "Lover"], "Album")[2] is None
    assert numbers(["10070", "10053"], "Postal code") == [None, None]
    assert numbers(["01271", "73094"]) == [None, None]
    assert numbers(["1.10", "1.9.2"]) == [None, None]


def test_durations_are_told_from_times_of_day():
    assert column(["4:15"], "Length")[0][:2] == (255, "s")
    assert numbers(["2:26:44", "2:27:06"], "Gold") == [8804, 8826]
    assert numbers(["7:30", "9:15", "18:00"], "Time") == [None] * 3


@pytest.mark.parametrize(
    ("header", "number", "unit"),
    [
        ("Area (km2)", 6.4, "km²"),
        ("Length in km", 6.4, "km"),
        ("Density (km²)", 6.4, "/km²"),
        ("Density per square kilometer", 6.4, "/km²"),
        ("% of total", 6.4, "%"),
        ("Viewers (millions)", 6.4e6, None),
        ("Profit (£m)", 6.4e6, "£"),
        ("GDP (billions of US$)", 6.4e9, "US$"),
        ("Output ('000 t)", 6400, "t"),
        ("Deaths per million", 6.4, None),
        ("Height m (ft)", 6.4, None),
        ("Goal(s)", 6.4, None),
        ("Best over 100 m", 6.4, None),
    ],
)
def test_the_header_gives_unit_and_scale(header, number, unit):
    assert column(["6.4"], header)[0][:2] == (number, unit)


def test_a_cells_own_unit_and_scale_come_first():
    assert column(["300 m"], "Length (km)")[0][:2] == (300, "m")
    assert numbers(["2 billion", "3"], "Sales (millions)") == [2e9, 3e6]


def test_two_lines_are_not_one_number():
    lines = Markup(items=(Item("256"), Item("512")))
    assert type_table(Table([["256 512"]], markup=[[lines]]))[0][0].number is None
    assert type_table(Table([["256 512"]], markup=[[None]]))[0][0].number == 256512


def test_a_wikis_name_overrules_only_the_default_language():
    assert language_of("dewiki", "en") == "de"
    assert language_of("cbk_zamwiki") == "cbk"
    assert language_of("nowiki", "nb") == "nb"
    assert language_of("gentoowiki", "en") == "en"
    assert language_of("samplewiki") == ""


@pytest.mark.parametrize("code", ["en", "fr", "pl", "ru", "el", "th"])
def test_widespread_months_are_those_of_cldr(code):
    own = language_named(code).months
    shared = own.keys() & widespread_months().keys()
    assert {own[name] for name in shared} == set(range(1, 13))
    assert all(own[name] == widespread_months()[name] for name in shared)


def test_conversion():
    assert convert(2, "km²", "m²") == 2e6
    assert convert(212, "°F", "°C") == 100
    assert convert(3, "€", "EUR") == 3
    assert convert(3, "$", "USD") is convert(3, "km", "kg") is convert(3, None, "m") is None


PIECES = [*"01٣²½⁄.,:-+()%$e/'年月万億mh ", "12", "999", "2010", "May", "km"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), min_size=2, max_size=6),
    st.sampled_from(["en", "ja", "mwl", "", "../x"]),
)
def test_any_text_gives_a_finite_value_or_none(texts, language):
    for value in column(texts[1:], texts[0], language):
        assert value.number is None or math.isfinite(value.number)
        assert (value.date is None) == (value.date_precision is None)
