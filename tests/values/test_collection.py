import datetime
import json

from natkey_dagster.tables.table import Markup, Table
from natkey_dagster.values.collection import Member, collection_of

ABOUT = ("page_title", "section", "caption", "article")
SOURCE = ("table_id", "revision_id", "row_index", "source")


def member(*lines, key=()):
    header, *rows = (line.split("|") for line in lines)
    markup = [[Markup((text[1:],)) if text[:1] == "@" else None for text in row] for row in rows]
    rows = [[text.lstrip("@") for text in row] for row in rows]
    return Member(Table(rows, [header], markup, id="t", page_title="P", revision_id=1), key)


def collected(*members):
    return collection_of(members, "en").drop(*ABOUT, *SOURCE).to_dict(as_series=False)


def test_columns_are_aligned_by_header_whatever_their_order():
    assert collected(
        member("Title|Label|Tracks", "Tide|Reed|9", "Salt|Reed|8"),
        member("Track(s)|Record label|Album", "7|Sedge|Fog", "6|Sedge|Rain"),
    ) == {
        "Title": ["Tide", "Salt", "Fog", "Rain"],
        "Label": ["Reed", "Reed", "Sedge", "Sedge"],
        "Tracks": [9, 8, 7, 6],
    }


def test_a_column_that_is_first_in_one_table_only_is_no_subject():
    found = collected(member("Title|Label", "A|X", "B|Y"), member("Label|Title", "Z|C", "W|D"))
    assert found == {"Title": list("ABCD"), "Label": list("XYZW")}


def test_columns_are_aligned_by_their_values():
    found = collected(
        member("Ship|Builder", "A|Avon", "B|Tees", "C|Wye"),
        member("Ship|Yard", "D|Tees", "E|Wye", "F|Ure"),
    )
    assert list(found) == ["Ship", "Builder"]
    found = collected(
        member("Town|Population", "A|120", "B|340"), member("Town|Inhabitants", "A|120", "B|340")
    )
    assert list(found) == ["Town", "Population"]


def test_like_values_do_not_make_two_attributes_one():
    answers = ["A|Yes", "B|No", "C|Partly"]
    assert len(collected(member("App|Linux", *answers), member("App|Windows", *answers))) == 3
    towns = ["A|Ash", "B|Elm", "C|Oak"]
    both = member("Name|Born in|Died in", *(f"{row}|Ash" for row in towns))
    assert len(collected(member("Name|Born in", *towns), member("Name|Died in", *towns), both)) == 3
    assert len(collected(member("Town|2010", "A|5"), member("Town|2020", "B|6"))) == 3


def test_a_year_joins_the_dates_unless_it_is_another_date():
    dated = member("Title|Released", "A|3 May 2001")
    both = member("Year|Title|Released", "2002|B|4 May 2002", "2003|C|TBA")
    found = collected(member("Year|Title", "1999|Z"), dated, dated, both)
    assert found["Released"][::3] == [datetime.date(1999, 1, 1), datetime.date(2002, 5, 4)]
    assert found["Released precision"] == ["year", "day", "day", "day", "year"]
    assert "Year" in collected(dated, member("Year|Title|Released", "2010|B|4 May 2002"))


def test_units_become_those_of_the_first_table():
    found = collected(member("Lake|Area (km²)", "A|2"), member("Lake|Area (ha)", "B|50", "C|300"))
    assert (found["Area (km²)"], found["Area (km²) unit"]) == ([2, 0.5, 3], ["km²"] * 3)


def test_a_header_that_says_more_than_the_cells_is_kept():
    found = collected(member("Chart (2001)|Peak", "A|1"), member("Chart (2002)|Peak", "A|2"))
    assert found["Chart header"] == ["Chart (2001)", "Chart (2002)"]


def test_the_article_is_the_keys_link():
    finals = member("Winner|Final", "@Ash|@Cup of 2001", "@Elm|2002", key=[1])
    assert collection_of([finals])["article"].to_list() == ["Cup of 2001", None]
    assert collection_of([finals._replace(key=())])["article"].to_list() == ["Ash", "Elm"]


def test_rare_columns_are_kept_as_text():
    members = [member("Name|Size", "A|1")] * 60 + [member("Name|Size|Motto", "B|2|Onward")]
    found = collection_of(members)
    assert "Motto" not in found.columns
    assert json.loads(found["other_cells"][-1]) == {"Motto": "Onward"}


def test_a_tables_own_column_gives_way_to_the_added_ones():
    found = collection_of([member("Name|source", "A|a book")])
    assert found.columns == [*ABOUT, "Name", "source (2)", *SOURCE]
