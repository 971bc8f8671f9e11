import sys

import pytest

from natkey_dagster import run
from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline import forgetting
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.stages import key_features
from natkey_dagster.pipeline.summary import notes_on
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from tests.wikis import Edit, cups, everything, files_with, lakes, sql

SECRET = "Scoundrel\n\n" + lakes(6).replace("Water", "Scoundrel").replace("fresh", "Scoundrel")
AS_OF = "SELECT * EXCLUDE (page_title) FROM keys_as_of('2026-02-0{}') ORDER BY ALL"


def test_a_date_is_taken_back_with_all_that_it_did(tmp_path, home, deliver, forget):
    deliver(1, Edit(1, 1, lakes(3)), Edit(1, 2, lakes(4)), Edit(2, 3, cups()))
    before, past = everything(home), sql(home, AS_OF.format(1))
    wrong = [Edit(1, 2, lakes(4)), Edit(1, 4, SECRET, "Scoundrel"), Edit(3, 5, SECRET)]
    deliver(2, *wrong, complete=True)
    assert sql(home, "SELECT count(*) FROM revisions WHERE revision_id = 1") == [(0,)]
    forget(day=2)
    assert everything(home) == before
    assert [row[:2] for row in sql(home, AS_OF.format(1))] == [row[:2] for row in past]
    assert files_with("Scoundrel", home) == []


def test_a_revision_that_another_date_also_holds_stays(tmp_path, home, deliver, forget):
    shared = Edit(1, 2, lakes(4))
    deliver(1, Edit(1, 1, SECRET), shared)
    for into in (home, tmp_path / "clean"):
        deliver(2, shared, Edit(1, 3, lakes(5)), into=into)
    forget(day=1)
    assert everything(home, ()) == everything(tmp_path / "clean", ())
    assert files_with("Scoundrel", home) == []


def test_pages_and_revisions_are_erased_and_can_be_run_again(tmp_path, home, deliver, forget):
    kept = [Edit(1, 1, lakes(3)), Edit(2, 2, cups())]
    path = deliver(
        1, *kept, Edit(1, 3, SECRET, comment="Scoundrel"), Edit(3, 4, SECRET, "Scoundrel")
    )
    before = everything(home)
    forget(pages=["scoundrel"], revisions=[3])
    deliver(1, *kept, into=tmp_path / "clean")
    assert everything(home, ()) == everything(tmp_path / "clean", ())
    assert files_with("Scoundrel", home) == []
    run(path, home=home, date="2026-02-01", workers=1)
    assert everything(home) == before


def test_the_last_date_takes_its_wiki_and_its_fetched_dumps_along(home, deliver, forget):
    deliver(1, Edit(1, 1, SECRET))
    (home / "dumps/testwiki/2026-02-01").mkdir(parents=True)
    (home / "dumps/testwiki/2026-02-01/dump.xml").write_text(SECRET)
    (notes := home / "dumps/testwiki/2026-02-01/notes.txt").touch()
    with pytest.raises(HomeError, match="no dump of 2026-02-02"):
        forget(day=2)
    forget(day=1)
    assert sql(home, "FROM partitions") == files_with("Scoundrel", home) == []
    assert notes.exists()
    deliver(1, Edit(1, 1, cups()), wiki="testwiki")
    assert sql(home, "SELECT column_names FROM current_keys") == [(["Year", "Winner"],)]


@pytest.mark.parametrize("first", [{"day": 1}, {"revisions": [1]}])
def test_text_that_one_erasure_backdated_goes_with_the_next(first, home, deliver, forget):
    deliver(1, Edit(1, 1, lakes(3)), Edit(2, 2, cups()))
    deliver(2, Edit(1, 3, SECRET, comment="Scoundrel"), Edit(2, 4, cups(5)))
    deliver(3, Edit(1, 5, lakes(4)))
    forget(**first)
    forget(revisions=[3])
    assert files_with("Scoundrel", home) == []


def test_a_load_that_cannot_be_finished_is_taken_back(home, deliver, forget, monkeypatch):
    deliver(1, Edit(1, 1, lakes(3)))
    before, describe = everything(home), key_features.describe

    def failing(targets):
        if any("Scoundrel" in version.table.column_names for _, version in targets):
            raise OSError("out of memory")
        return describe(targets)

    monkeypatch.setattr(key_features, "describe", failing)
    with pytest.raises(OSError, match="memory"):
        deliver(2, Edit(1, 2, SECRET))
    forget(day=2)
    assert (everything(home), files_with("Scoundrel", home)) == (before, [])


def test_comments_and_templates_that_a_date_hid_come_back_with_it(home, deliver, forget):
    template = Edit(2, 2, "salt", "Template:Water", namespace=10)
    first, last = Edit(1, 1, lakes(3)), Edit(1, 3, lakes(4).replace("fresh", "{{Water}}"))
    deliver(1, first, last._replace(comment="Added one"))
    deliver(2, template)
    before = everything(home)
    deliver(3, first, last._replace(comment=None), template._replace(text=None))
    assert files_with("Added one", home) == files_with("salt", home) == []
    forget(day=3)
    assert everything(home) == before


def test_a_forgotten_template_revision_gives_way_to_that_of_an_earlier_date(home, deliver, forget):
    template = Edit(2, 2, "salt", "Template:Water", namespace=10)
    deliver(1, Edit(1, 1, lakes().replace("fresh", "{{Water}}")), template)
    deliver(2, template._replace(revision_id=3, text="Scoundrel"))
    forget(revisions=[3])
    assert files_with("Scoundrel", home) == []
    assert sql(home, "SELECT DISTINCT text FROM table_cells WHERE column_index = 2") == [("salt",)]


def test_earlier_dumps_are_read_again_after_a_kill(home, deliver, forget, monkeypatch):
    deliver(1, Edit(1, 1, lakes(3)), Edit(1, 2, lakes(4)))
    before = everything(home)
    deliver(2, Edit(1, 1, None))
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(forgetting.loading, "load", lambda *_: sys.exit())
        forget(day=2)
    opened = Home.at(home)
    (note,) = notes_on(opened, Ledger(Lake.of(opened), "testwiki"))
    assert "of testwiki-2026-02-01 again" in note
    forgetting.resume(opened, Workers(1))
    assert everything(home) == before
    assert not list(notes_on(opened, Ledger(Lake.of(opened), "testwiki")))
