"""Whatever happens to a home, it ends equal to one that is built afresh from what remains."""

import datetime
import random
from contextlib import suppress

import pytest

from natkey_dagster import run
from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline.stages import key_predictions
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store import compaction, lake
from natkey_dagster.store.home import Home
from tests.wikis import everything, random_edits, write_dump

ACTIONS = ["load"] * 4 + ["date", "page", "revision", "model", "rule", "compact"]


class Killed(BaseException):
    pass


class OtherModel:
    """It differs in its doubts."""

    def __init__(self, model, number):
        self.model, self.id, self.number = model, f"model {number}", number

    def predict(self, *arguments):
        return [
            each._replace(uncertainty=self.number / 100) for each in self.model.predict(*arguments)
        ]


@pytest.mark.parametrize("seed", range(4))
def test_a_home_ends_equal_to_a_fresh_one(seed, tmp_path, home, forget, monkeypatch):
    dice = random.Random(seed)
    edits = [
        edit._replace(text=edit.text and edit.text.replace("fresh", "{{water}}"))
        for edit in random_edits(seed, edits=30)
    ]
    dumps = {day: dice.sample(edits, 12) for day in range(1, 6)}
    held = {}
    shipped, write = key_predictions.active_key_model(Home.at(home)), lake.write_atomically
    monkeypatch.setattr(compaction, "MAX_RUNS", 3)

    def load(day, its_edits, into):
        if not (path := tmp_path / f"{into.name}-{day}.xml").exists():
            write_dump(path, its_edits)
        run(path, home=into, date=datetime.date(2026, 2, day), workers=1)

    def surviving_a_kill(step):
        """The step is killed at some write, perhaps, and then run again."""
        room = dice.randrange(60)

        def killing(*arguments):
            nonlocal room
            if (room := room - 1) < 0:
                raise Killed
            write(*arguments)

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(lake, "write_atomically", killing)
            step()
            return
        with suppress(HomeError):  # What was to be forgotten may be gone already.
            step()

    def without(is_unwanted):
        return {day: [each for each in kept if not is_unwanted(each)] for day, kept in held.items()}

    for number, action in enumerate(["load", "load", *dice.choices(ACTIONS, k=7), "load"]):
        shown = [edit for kept in held.values() for edit in kept if edit.text is not None]
        match action:
            case "load":
                day = dice.randint(1, 5)
                surviving_a_kill(lambda day=day: load(day, dumps[day], home))
                held[day] = dumps[day]
            case "date" if held:
                day = dice.choice(sorted(held))
                surviving_a_kill(lambda day=day: forget(day=day))
                del held[day]
            case "page" if shown:
                page = dice.choice(shown).page_id
                surviving_a_kill(lambda page=page: forget(pages=[f"Page {page}"]))
                held = without(lambda edit, page=page: edit.page_id == page)
            case "revision" if shown:
                gone = dice.choice(shown)
                surviving_a_kill(lambda gone=gone: forget(revisions=[gone.revision_id]))
                held = without(gone.__eq__)
            case "model":
                model = OtherModel(shipped, number)
                monkeypatch.setattr(key_predictions, "active_key_model", lambda home, m=model: m)
                monkeypatch.setattr(
                    key_predictions, "active_key_model_id", lambda home, m=model: m.id
                )
            case "rule":
                (rules := tmp_path / f"{number}.toml").write_text(
                    f'[templates]\nwater = "{number}"'
                )
                monkeypatch.setenv("NATKEY_TEMPLATES", str(rules))
            case "compact":
                surviving_a_kill(lambda: publish_and_tidy(Home.at(home), fully=True))

    for day, kept in sorted(held.items()):
        load(day, kept, tmp_path / "fresh")
    run(home=home, refresh=True, workers=1)
    assert everything(home) == everything(tmp_path / "fresh")
