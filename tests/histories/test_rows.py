import pytest

from natkey_dagster.histories import evidence
from natkey_dagster.histories.history import History, Version
from natkey_dagster.histories.rows import entities_of
from natkey_dagster.tables.table import Markup, Table


def table(rows):
    """A cell is its text, or `text>Page` if it links."""
    cells = [[cell.partition(">") for cell in row.split("|")] for row in rows]
    markup = [[Markup((page,)) if page else None for _, _, page in row] for row in cells]
    return Table([[text for text, _, _ in row] for row in cells], markup=markup)


def entities(*versions, key=(0,)):
    tables = list(map(table, versions))
    history = History(
        "t", [Version(each, tuple(range(each.width)), 0, at) for at, each in enumerate(tables)]
    )
    return entities_of(history, {0: key} if key else {})


OTHERS = ["Fen Mill|1790|post|10,412", "Gorse Mill|1801|smock|22,960", "Holt Mill|1815|post|9,107"]


@pytest.mark.parametrize("key", [(0,), ()])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Kestrel Mill|1822|post|", "Kestrel Mill †|1822|post|"),
        ("Kestrle Mill|1822|post|", "Kestrel Mill|1823|post|"),
        ("Kestrel Mill>Kestrel|1822|post|", "The Hawk>Kestrel|1900|tower|"),
        ("Mill, Kestrel|1822|post|", "Kestrel Mill|1822|post|"),
        ("Kestrel|1822|post|", "Kestrel Hill Mill|1822|post|"),
        ("Ida S. Moss>Ida S. Moss|1822|tower|", "Ida H. Moss>Ida H. Moss|1822|tower|"),
        ("TBA|1822|post|", "Kestrel Mill|1822|post|"),
        ("Turmfalke|1822|312.5|48,713", "Kestrel|1822|312.5|48,713"),
    ],
)
def test_an_edited_name_keeps_its_entity(old, new, key):
    assert entities([old, *OTHERS], [*OTHERS, new], key=key)[1] == [1, 2, 3, 0]


@pytest.mark.parametrize("key", [(0,), ()])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Kestrel Mill|1822|post|", "Linnet Mill|1822|post|"),
        ("Kestrel|1822|tower|48,713", "Linnet|1822|tower|48,713"),
        ("Kestrel Mill>Kestrel|1822|tower|48,713", "Linnet Mill>Linnet|1822|tower|48,713"),
        ("Apollo 11>Apollo 11|1969|rocket|", "Apollo 12>Apollo 12|1969|rocket|"),
        ("Austria|1822|tower|48,713", "Australia|1901|smock|77,002"),
    ],
)
def test_a_replaced_row_is_another_entity(old, new, key):
    assert entities([old, *OTHERS], [new, *OTHERS], key=key)[1] == [4, 1, 2, 3]


def test_translated_names_keep_their_entities():
    old = ["Germany>Germany|83,200", "Greece>Greece|10,400", "Hungary>Hungary|9,600"]
    new = ["Almanya>Almanya|83,200", "Macaristan>Macaristan|9,600", "Yunanistan>Yunan|10,400"]
    assert entities(old, new)[1] == [0, 2, 1]


def test_a_name_put_into_another_script_in_its_place_keeps_its_entity():
    others = ["Lima|Peru|9", "Oslo|Norway|1"]
    old = ["Tokyo>Tokyo|Japan|14", *others]
    assert entities(old, ["Токио>Токио|Япон|14", *others])[1] == [0, 1, 2]
    assert entities(old, ["Баку>Баку|Азербайджан|2", *others])[1] == [3, 1, 2]


def test_an_election_replaces_every_member():
    old = ["Ida Moss|Ambry|Red", "Tom Reed|Brindle|Red", "Eva Lund|Corrow|Blue"]
    new = ["Sam Holt|Ambry|Red", "Ann Webb|Brindle|Red", "Raj Nair|Corrow|Blue"]
    assert entities(old, new)[1] == [3, 4, 5]


def test_rows_follow_their_names_when_the_key_only_counts_them():
    found = entities(["1|Owls|9", "2|Larks|7"], ["1|Wrens|10", "2|Owls|9", "3|Larks|8"])
    assert found[1] == [2, 0, 1]


def test_a_row_that_comes_back_is_itself():
    found = entities(OTHERS, OTHERS[1:], [*OTHERS[1:], "Fen mill|1791|tower|"])
    assert found[2] == [1, 2, 0]


def test_a_repeated_row_is_one_more_entity():
    assert entities(OTHERS, [*OTHERS, OTHERS[1]])[1] == [0, 1, 2, 3]


def test_a_total_is_no_entity():
    history = History.of(Table([["Mere", "1"], ["Total", "1"], ["Tarn", "2"]], total_rows=[1]))
    assert entities_of(history, {}) == [[0, None, 1]]


def test_comparisons_grow_with_the_rows_and_not_their_square(monkeypatch):
    compared, compare = [], evidence.RowComparison.compare
    monkeypatch.setattr(
        evidence.RowComparison, "compare", lambda *args: compared.append(1) or compare(*args)
    )
    old = [f"Mill {number}|post" for number in range(1000)]
    found = entities(old, [row.replace("|", " †|") for row in reversed(old)])
    assert found[1] == found[0][::-1]
    assert len(compared) <= 4 * len(old)
