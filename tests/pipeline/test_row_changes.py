from natkey_dagster import run
from tests.wikis import Edit, sql, wikitable, write_dump


def lakes(*names):
    return wikitable(["Lake", "Water"], [(f"[[{name}]]", "fresh") for name in names])


def test_an_edited_key_is_a_changed_cell_of_the_same_entity(tmp_path):
    texts = lakes("Mere", "Tarn|Trna", "Pool", "Broad"), lakes("Mere", "Tarn", "Lough", "Broad")
    dump = write_dump(tmp_path / "dump.xml", [Edit(1, 1, texts[0]), Edit(1, 2, texts[1])])
    dump.write_text(dump.read_text().replace("<text>", "<comment>tidy</comment><text>"))
    run(dump, home=tmp_path / "home", workers=1)
    log = "SELECT change, entity, new_value, comment FROM row_changes WHERE revision_id = 2"
    assert sql(tmp_path / "home", f"{log} ORDER BY sequence") == [
        ("row_removed", 2, None, "tidy"),
        ("row_added", 4, None, "tidy"),
        ("cell_changed", 1, "Tarn", "tidy"),
    ]
    entities = "SELECT entities FROM version_entities ORDER BY version"
    assert sql(tmp_path / "home", entities) == [([0, 1, 2, 3],), ([0, 1, 4, 3],)]
