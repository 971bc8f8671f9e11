import pytest
from hypothesis import given
from hypothesis import strategies as st

from natkey_dagster.relations.default.labels import Labels, header_key
from natkey_dagster.relations.default.values import DATE, NUMBER, TEXT, YEAR, read_value, traits


@pytest.mark.parametrize(
    ("text", "kind", "number"),
    [
        ("1,234,567", NUMBER, 1234567),
        ("1.234.567", NUMBER, 1234567),
        ("12\N{NO-BREAK SPACE}345", NUMBER, 12345),
        ("3,75", NUMBER, 3.75),
        ("−4.5", NUMBER, -4.5),
        ("4,120 ft (1,256 m)", NUMBER, 4120),
        ("€2.5 million", NUMBER, 2.5e6),
        ("4:05", NUMBER, 245),
        ("5 ft 0 in", NUMBER, 1.524),
        ("1987[2]", YEAR, 1987),
        ("1987-03-09", DATE, 1987),
        ("March 9, 1987", DATE, 1987),
        ("9. März 1987", DATE, 1987),
        ("9/3/87", DATE, 1987),
    ],
)
def test_numbers_and_dates_are_read_in_many_spellings(text, kind, number):
    value = read_value(text)
    assert (value.kind, value.number) == (kind, number)


@pytest.mark.parametrize("text", ["12 Mill Lane", "9 March", "A4"])
def test_text_with_digits_is_text(text):
    assert read_value(text).kind == TEXT


def test_a_list_is_known_by_each_item_and_a_name_in_either_order():
    assert {"tarn", "oye"} <= set(read_value("Tarn / Oyé (part)").names)
    assert "ona vell" in read_value("Vell, Ona").names


@given(st.text() | st.text("0123456789,.- ()$%m\ud800"))
def test_any_cell_is_blank_or_has_a_head_and_a_form(text):
    value = read_value(text)
    assert value is None or (value.head.split() and traits(value)[2])


def test_headers_meet_labels_across_endings_brackets_and_languages():
    labels = Labels.of([["wheel weight", "Gewicht"], ["maker"], ["net weight"]])
    assert header_key("Makers [3]") == header_key("maker(s)") == "maker"
    assert labels.match("Weights of wheels (kg)")[2].round(2).tolist()[:2] == [1, 0]
    assert labels.match("GEWICHT")[2].round(2).tolist() == [1, 0, 0]
    assert 0 < labels.match("Mak.")[2][1] < 1
