import datetime
import json

import pytest

from natkey_dagster.cli.changes import _print_changes
from natkey_dagster.errors import HomeError, InputError
from tests.outputs.wiki import ODD_TITLE
from tests.wikis import sql


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_log_names_key_column_values_revision_and_time(natkey):
    *added, vandalism, revert = lines(natkey("changes", "Lakes", "--format", "jsonl"))
    assert [each["key_value"] for each in added] == [
        ["Mere"],
        ["Tarn"],
        ["Loch Ard"],
        ["Blea Water"],
    ]
    expected = {
        "change": "cell_changed",
        "key_value": ["Mere"],
        "column_name": "Depth",
        "old_value": "10",
        "new_value": "lol",
        "revision_id": 31,
        "timestamp": "2026-01-02T07:00:00Z",
        "is_reverted": True,
        "reverted_by": 32,
    }
    assert vandalism.items() >= expected.items()
    assert (revert["is_revert"], revert["is_reverted"]) == (True, False)


def test_reverted_edits_can_be_left_out(natkey):
    assert "Depth: 10 → lol" in natkey("changes", "lakes").stdout
    assert "lol" not in natkey("changes", "lakes", "--no-reverted").stdout


def test_the_view_holds_each_change_once_although_pages_were_published_twice(home):
    counts = "SELECT change, count(*) FROM row_changes WHERE page_id = 6 GROUP BY 1 ORDER BY 1"
    assert sql(home.root, counts) == [("row_added", 2), ("row_removed", 2)]


@pytest.mark.parametrize(
    ("as_of", "revision_id", "depths"),
    [
        ("2026-01-01", 1, ["10", "11", "10"]),
        ("2026-01-02T07:00", 31, ["lol", "11", "10", "11"]),
        ("2026-01-02T07:59:59+01:00", 30, ["10", "11", "10", "11"]),
        ("2026-01-02", 32, ["10", "11", "10", "11"]),
    ],
)
def test_a_table_as_it_stood(natkey, as_of, revision_id, depths):
    [table] = lines(natkey("changes", "Lakes", "--as-of", as_of, "--format", "jsonl"))
    assert (table["revision_id"], table["key_names"]) == (revision_id, ["Lake"])
    assert [row[1] for row in table["rows"]] == depths


@pytest.mark.parametrize(
    "arguments",
    [["Lakes", "--as-of", "2025-12-31"], ["Drained_lakes", "--as-of", "2026-02-01"], ["Prose"]],
)
def test_nothing_to_show_is_said_on_standard_error(natkey, arguments):
    result = natkey("changes", *arguments)
    assert result.stdout == ""
    assert "has no" in result.stderr


@pytest.mark.parametrize("options", [[], ["--as-of", "2026-02-01"]])
def test_wiki_text_does_not_reach_the_terminal_as_markup(natkey, options):
    printed = natkey("changes", ODD_TITLE, *options).stdout
    assert "[bold]" in printed
    assert "\N{REPLACEMENT CHARACTER}31m" in printed


def test_mistakes_are_explained(natkey):
    with pytest.raises(HomeError, match="Did you mean 'Lakes'"):
        natkey("changes", "Lake")
    with pytest.raises(HomeError, match="no page"):
        natkey("changes", "x' OR '1'='1")
    with pytest.raises(InputError, match="'May' is not a date"):
        natkey("changes", "Lakes", "--as-of", "May")


def test_comments_are_shown_as_text_and_rows_without_a_key_by_their_entity(capsys):
    record = dict.fromkeys(["key_value", "cells", "is_reverted", "is_revert"]) | {
        "page_title": "Lakes", "section": "", "caption": "", "table_id": "t", "revision_id": 7,
        "timestamp": datetime.datetime(2026, 1, 1), "change": "cell_changed", "entity": 3,
        "column_id": 1, "column_name": "Depth", "old_value": "1", "new_value": "2",
        "comment": "As [[Talk:Lakes|agreed]] \x1b[31m",
    }  # fmt: skip
    _print_changes([record])
    line = capsys.readouterr().out.splitlines()[3]
    assert line.split()[3:] == ["#3", "Depth:", "1", "→", "2", "As", "agreed", "\ufffd[31m"]
