"""Where a home keeps its relation models, and which is active. Light to import."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from natkey_dagster.errors import HomeError, NatkeyError
from natkey_dagster.relations.neural.settings import INPUTS
from natkey_dagster.relations.pairs import SHIPPED
from natkey_dagster.store.home import Home

if TYPE_CHECKING:
    from natkey_dagster.relations.combined import CombinedModel
    from natkey_dagster.relations.default.model import RelationModel
    from natkey_dagster.relations.neural.model import NeuralModel
    from natkey_dagster.relations.pairs.model import PairModel


def relations_folder(home: Home) -> Path:
    """The home's graph, and all that is derived from it for training."""
    return home.root / "relations"


def context_index_folder(home: Home) -> Path:
    return relations_folder(home) / "context_index"


def model_path(home: Home) -> Path:
    return home.models / "relations" / "default.arrow"


def neural_folder(home: Home, inputs: str) -> Path:
    return home.models / "relations" / f"neural-{inputs}"


def active_relation_model_id(home: Home) -> str:
    """That of the home's model, or else the shipped one, read without loading it."""
    from natkey_dagster.relations.storage import described

    return described(model_path(home) if model_path(home).exists() else SHIPPED)["id"]


def active_relation_model(home: Home) -> "CombinedModel | PairModel":
    """The model of the home's graph, or else the shipped one."""
    from natkey_dagster.relations.pairs.model import shipped_model

    if not model_path(home).exists():
        return shipped_model()
    from natkey_dagster.relations.combined import CombinedModel

    return CombinedModel(trained_relation_model(home), shipped_model())


def trained_relation_model(home: Home) -> "RelationModel":
    from natkey_dagster.relations.default.model import RelationModel

    if not model_path(home).exists():
        raise HomeError(
            f"{home.root} has no relation model. Run `natkey train relations --graph GRAPH`."
        )
    return RelationModel.load(model_path(home))


def require_torch() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise NatkeyError("The paper's model needs PyTorch, from natkey's extra `neural`.")


def neural_model(home: Home, inputs: str = INPUTS[-1]) -> "NeuralModel":
    require_torch()
    from natkey_dagster.relations.contexts import ContextIndex
    from natkey_dagster.relations.neural.model import NeuralModel
    from natkey_dagster.relations.neural.training import CHECKPOINT, load_network

    folder = neural_folder(home, inputs)
    if not (folder / CHECKPOINT).exists():
        raise HomeError(
            f"{home.root} has no neural model. Run `natkey train relations --neural small`."
        )
    if "C" in inputs and not context_index_folder(home).exists():
        raise HomeError(f"{home.root} has no index of contexts. Run `natkey train relations`.")
    contexts = ContextIndex(context_index_folder(home)) if "C" in inputs else None
    return NeuralModel(load_network(folder), contexts)
