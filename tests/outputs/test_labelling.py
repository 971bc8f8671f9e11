import signal
import subprocess
import sys
from subprocess import DEVNULL, PIPE

import pytest

from natkey_dagster import run
from natkey_dagster.errors import InputError
from natkey_dagster.outputs.labelling import Answer, save, worth_labelling
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.store.home import Home
from natkey_dagster.training.keys.labels import TrainingSet
from tests.wikis import Edit, cups, sql, write_dump


def labelled(home):
    """The published labels of the pages that had none."""
    rows = sql(
        home.root,
        "SELECT page_title, key_columns, key_kind FROM current_keys "
        "WHERE model = 'label' AND page_title IN ('Cups', 'Birds')",
    )
    return {title: (columns, kind) for title, columns, kind in rows}


def queue(home):
    return [each.table.page_title for each in worth_labelling(Selection.of(home), 10)]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("1", ([[1]], [])),
        ("2+0 local", ([], [[0, 2]])),
        ("0, 1 G", ([[0, 1]], [])),
        ("1; 0l;2", ([[1], [2]], [[0]])),
    ],
)
def test_answers(text, answer):
    assert Answer.parse(text, 3) == answer


@pytest.mark.parametrize("text", ["3", "-1", "Lake", "1 x", "1;"])
def test_what_is_no_answer(text):
    with pytest.raises(InputError):
        Answer.parse(text, 3)


def test_of_tables_with_different_headers_the_least_certain_comes_first(home):
    query = "SELECT page_title FROM current_keys WHERE model <> 'label' ORDER BY uncertainty DESC"
    assert queue(home) == [title for [title] in sql(home.root, query)]
    assert sorted(queue(home)) == ["Birds", "Cups"]


def test_a_label_overrides_the_model_from_then_on_and_is_trained_on(natkey, own_home, tmp_path):
    result = natkey("label", "--pages", "Cups", home=own_home, input="?\na\n1 local\n")
    assert "1: Winner" in result.stdout
    assert labelled(own_home) == {"Cups": ([1], "local")}
    assert queue(own_home) == ["Birds"]

    later = write_dump(tmp_path / "later.xml", [Edit(4, 99, cups(6), "Cups")])
    run(later, home=own_home.root, workers=1)
    assert labelled(own_home) == {"Cups": ([1], "local")}
    trained_on = {label.id: label.local_keys for label in TrainingSet.gathered(own_home).own}
    assert trained_on["testwiki-4-43-0/0"] == [[1]]


def test_going_back_replaces_an_answer(natkey, own_home):
    first, second = queue(own_home)
    natkey("label", home=own_home, input="1\nb\n0+1\nn\n")
    assert labelled(own_home) == {first: ([0, 1], "global"), second: (None, None)}


def test_skipping_and_quitting_save_nothing_and_yes_saves_the_key_shown(natkey, own_home):
    natkey("label", home=own_home, input="\nq\n")
    assert labelled(own_home) == {}
    [shown] = worth_labelling(Selection.of(own_home), 1)
    natkey("label", "--count", 1, home=own_home, input="y\ny\n")
    key = (shown.prediction["key_columns"], shown.prediction["key_kind"])
    assert labelled(own_home) == {shown.table.page_title: key}


def test_ctrl_c_ends_the_questions_and_loses_no_answer(own_home):
    first = queue(own_home)[0]
    main = "from natkey_dagster.cli.main import main; main()"
    command = [sys.executable, "-c", main, "label", "--home", own_home.root]
    with subprocess.Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(b"1\n")
        said = b""
        while said.count(b"for help") < 2 and process.poll() is None:
            said += process.stderr.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=300) == 0
    assert labelled(own_home) == {first: ([1], "global")}


def test_a_bad_piped_answer_stops_before_later_ones_go_astray(natkey, own_home):
    first = queue(own_home)[0]
    with pytest.raises(InputError, match="no column 9"):
        natkey("label", home=own_home, input="1\n9\n0\n")
    assert labelled(own_home) == {first: ([1], "global")}


def test_answers_of_a_killed_run_take_effect_in_the_next(natkey, own_home):
    [standing] = worth_labelling(Selection.of(own_home), 1)
    save(own_home, standing, Answer([[1]], []))
    natkey("label", "--count", 0, home=own_home)
    assert labelled(own_home) == {standing.table.page_title: ([1], "global")}


def test_an_answer_replaces_one_given_under_the_tables_former_id(natkey, tmp_path):
    home = Home.at(tmp_path / "home")
    for revision, answer in ((2, "0\n"), (1, "1\n")):
        dump = write_dump(tmp_path / f"{revision}.xml", [Edit(1, revision, cups(), "Cups")])
        run(dump, home=home.root, date="2026-02-01", workers=1)
        natkey("label", "--pages", "Cups", home=home, input=answer)
    assert labelled(home) == {"Cups": ([1], "global")}
    assert len(list(home.labels.iterdir())) == 1


def test_a_label_that_settles_many_comes_first_and_carries_to_them_at_once(natkey, tmp_path):
    def table(header, rows):
        return (
            "{|\n! "
            + " !! ".join(header)
            + "".join(f"\n|-\n| {' || '.join(r)}" for r in rows)
            + "\n|}"
        )

    rows = [["Oak Farm", "pears", "K17"], ["Mill Farm", "pears", "K4"], ["Fen Farm", "figs", "K9"]]
    edits = [Edit(n, n, table(["Grower", "Fruit", "Lot"], rows), f"Fair {n}") for n in range(1, 31)]
    edits += [
        Edit(40, 40, table(["A", "B"], [["4", "7"]]), "One row"),
        Edit(41, 41, cups(), "Cups"),
    ]
    home = Home.at(tmp_path / "home")
    run(write_dump(tmp_path / "fairs.xml", edits), home=home.root, workers=1)
    assert [title[:4] for title in queue(home)] == ["Fair", "Cups", "One "]

    natkey("label", "--count", 1, home=home, input="1+2 local\n")
    keys = "SELECT DISTINCT key_columns, key_kind FROM current_keys WHERE page_title LIKE 'Fair%'"
    assert sql(home.root, keys) == [([1, 2], "local")]
    assert "29 of 31 stored keys would change" in natkey("train", "--fresh", home=home).stdout
