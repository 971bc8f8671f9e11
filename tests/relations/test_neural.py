"""The paper's model, with a tiny random encoder so that nothing is downloaded."""

import shutil
import string
from dataclasses import replace

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from natkey_dagster.relations.neural import training  # noqa: E402
from natkey_dagster.relations.neural.settings import INPUTS, NeuralSettings  # noqa: E402
from natkey_dagster.relations.synthetic import ColumnPair  # noqa: E402
from natkey_dagster.store.home import Home  # noqa: E402
from natkey_dagster.store.relation_models import neural_model  # noqa: E402
from natkey_dagster.tables.table import Table  # noqa: E402
from natkey_dagster.training.relations.evaluation import build_ablation  # noqa: E402

# Only the context tells the first two apart, and only the header the last two.
# Letters repeat so that they outweigh the special tokens in a frozen encoder's mean.
PAIRS = [
    ColumnPair(["a", "b"], ["c", "d"], "one", ["x x x x"] * 2),
    ColumnPair(["a", "b"], ["c", "d"], "two", ["y y y y"] * 2),
    ColumnPair(["e"], ["f"], "three", [""], "", "p p p p"),
    ColumnPair(["e"], ["f"], None, [""], "", "q q q q"),
]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    transformers.BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        initializer_range=0.3,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return NeuralSettings(str(folder), max_length=16, learning_rate=0.01, dropout=0.1, epochs=40)


@pytest.mark.parametrize("is_frozen", [False, True])
@pytest.mark.parametrize(("inputs", "right"), [("T", 2), ("T+C", 3), ("T+H", 3), ("T+C+H", 4)])
def test_each_input_is_used_only_when_asked_for(settings, tmp_path, inputs, right, is_frozen):
    settings = replace(settings, inputs=inputs, is_frozen=is_frozen)
    network = training.train_network(PAIRS * 4, settings, tmp_path)
    found = zip(network.predict(PAIRS), PAIRS, strict=True)
    assert sum(relation == pair.relation for (relation, _), pair in found) == right


def test_an_interrupted_run_resumes_to_the_same_network(settings, tmp_path, monkeypatch, capsys):
    settings = replace(settings, epochs=6, checkpoint_every=2)
    unbroken = training.train_network(PAIRS, settings, tmp_path / "unbroken")

    def interrupted(steps, description):
        yield from steps[:3]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "track", interrupted)
        training.train_network(PAIRS, settings, tmp_path / "broken")
    training.train_network(PAIRS, settings, tmp_path / "broken")
    assert "after step 2" in capsys.readouterr().err
    resumed = training.load_network(tmp_path / "broken")
    assert resumed.predict(PAIRS) == unbroken.predict(PAIRS)
    alone = resumed.predict(PAIRS[2:3])[0][1]
    assert alone == pytest.approx(resumed.predict(PAIRS)[2][1], abs=1e-5), "padding must not count"


def test_the_ablation_trains_four_networks_that_read_real_tables(
    settings, trained_home, cellar, tmp_path
):
    home = Home.at(shutil.copytree(trained_home.root, tmp_path / "home"))
    settings = replace(settings, epochs=10, is_frozen=True)
    sources = replace(cellar.sources, neural=settings, neural_ablation=True)
    rows = build_ablation(home, sources).to_pylist()
    assert tuple(row["inputs"] for row in rows if row["model"] == "neural") == INPUTS
    table = Table([[own[0], "", own[1]] for own in cellar.cheeses])
    (relations,) = neural_model(home).predict([table], [0])
    assert [own.object for own in relations] == [2]
