import io
import json
import shutil
import tarfile

import pytest
from typer.testing import CliRunner

from natkey_dagster.cli.main import app
from natkey_dagster.errors import HomeError, InputError
from natkey_dagster.relations import t2dv2
from natkey_dagster.relations.relation import Relation, subject_column
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import active_relation_model
from natkey_dagster.store.tracking import tracking_uri
from natkey_dagster.tables.table import Table
from natkey_dagster.training.relations.sources import Sources

PROPERTY = "https://cellar.example/property/"


def natkey(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def archive(cellar, tmp_path):
    """In T2Dv2's layout. The weight is unlabelled, and the milk has a relation without facts."""
    columns = list(zip(["Name", "Maker", "Milk", "Weight"], *cellar.cheeses[:9], strict=False))
    labels = [(t2dv2.LABEL, True, 0), (f"{PROPERTY}P1", False, 1), (f"{PROPERTY}P99", False, 2)]
    table = json.dumps({"relation": columns, "title": "?"}).encode().replace(b"?", b"\xe9")
    files = {
        "tables/a.json": table,
        "property/a.csv": "".join(f'"{a}","","{b}","{c}"\n' for a, b, c in labels).encode(),
        "tables/b.json": table,
        "property/b.csv": b"",
    }
    with tarfile.open(tmp_path / "gold.tar.gz", "w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"gold/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return tmp_path / "gold.tar.gz"


def test_the_key_is_the_subject_unless_one_is_stated(trained_home, cellar, tmp_path):
    table = {"header": ["Cheese", "Maker", "Milk"], "rows": [own[:3] for own in cellar.cheeses]}
    records = [table | {"id": 1}, table | {"id": 2, "subject_column": 1}, table | {"id": 3}]
    path = tmp_path / "tables.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    output = natkey("relations", path, "--format", "jsonl", "--home", trained_home.root)
    first, stated, last = map(json.loads, output.splitlines())
    assert [own["id"] for own in (first, stated, last)] == [1, 2, 3]
    assert [(own["subject"], own["object"], own["relation"]) for own in first["relations"]] == [
        (0, 1, f"{PROPERTY}P1"),
        (0, 2, f"{PROPERTY}P2"),
    ]
    assert {own["subject"] for own in stated["relations"]} <= {1}
    assert f"{PROPERTY}P1" in natkey("relations", path, "--home", trained_home.root)


def test_of_a_composite_key_the_names_are_the_subject():
    table = Table([["2001", "Tarn"], ["2002", "Tarn"], ["2003", "Vell"]])
    assert (subject_column(table, [0, 1]), subject_column(table)) == (1, None)


TARNS = [
    ["1", "TRN", "Fell", "Angle Tarn"],
    ["2", "VEL", "Fell", "Vell"],
    ["3", "OYE", "Dale", "Oye"],
]


@pytest.mark.parametrize("key", [[0], [1], []], ids=["rank", "code", "no key"])
def test_names_stand_in_for_a_key_that_has_none(key):
    assert subject_column(Table(TARNS), key) == 3


def test_nothing_stands_in_for_a_key_of_names_or_in_a_table_without_names():
    assert subject_column(Table([[row[3].upper() + "S", *row] for row in TARNS]), [4]) == 4
    assert subject_column(Table([row[:3] for row in TARNS]), [0]) == 0
    assert subject_column(Table(TARNS, kind="layout")) is None


def test_without_a_model_to_score_one_line_says_how_to_get_one():
    with pytest.raises(HomeError, match=r"^[^\n]*natkey train relations --graph[^\n]*$"):
        natkey("evaluate", "relations")


def test_a_bad_graph_leaves_the_model_and_its_sources_alone(trained_home, cellar, tmp_path):
    home = Home.at(shutil.copytree(trained_home.root, tmp_path / "home"))
    (tmp_path / "bad.nt").write_text("not a triple\n")
    with pytest.raises(InputError, match="line 1"):
        natkey("train", "relations", "--graph", tmp_path / "bad.nt", "--home", home.root)
    assert active_relation_model(home).id == active_relation_model(trained_home).id
    assert Sources.recorded(home) == cellar.sources


def test_both_t2dv2_scores_count_columns_as_defined(archive):
    class Guess:
        def predict(self, tables, subjects):
            return [[Relation(0, column, f"{PROPERTY}P1", 1) for column in (1, 2, 3)]]

    gold, known = t2dv2.read_t2dv2(archive), {f"{PROPERTY}P1"}
    assert t2dv2.score_pairs(Guess(), gold, known) == (1, 2, 1)
    assert t2dv2.score_like_paper(Guess(), gold, [0], known) == (2, 3, 2)
    assert t2dv2.score_like_paper(Guess(), gold, [None], known) == (1, 2, 2)


def test_scores_are_printed_and_logged_to_mlflow(trained_home, archive):
    from mlflow import MlflowClient

    output = natkey(
        "evaluate", "relations", archive, "--format", "jsonl", "--home", trained_home.root
    )
    printed = list(map(json.loads, output.splitlines()))
    assert (printed[0]["tested_on"], printed[0]["recall"]) == ("T2Dv2 pairs", 1)
    client = MlflowClient(tracking_uri(trained_home))
    runs = client.search_runs([client.get_experiment_by_name("relation_ablation").experiment_id])
    assert {(run.data.params["inputs"], run.data.metrics["f1"]) for run in runs} == {
        (own["inputs"], own["f1"]) for own in printed
    }
