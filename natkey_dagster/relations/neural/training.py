"""Training the paper's model, with checkpoints. Nothing is pickled: tensors are safetensors."""

import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
import xxhash
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import InputError
from natkey_dagster.progress import say, track
from natkey_dagster.relations.neural.frozen import FrozenNetwork
from natkey_dagster.relations.neural.network import Network, PairNetwork
from natkey_dagster.relations.neural.recipe import best_threshold, prior_of
from natkey_dagster.relations.neural.settings import NeuralSettings
from natkey_dagster.relations.synthetic import ColumnPair

FORMAT_VERSION = 1
CHECKPOINT = "checkpoint.safetensors"
_OPTIMIZER = "optimizer."


def train_network(
    tables: Sequence[ColumnPair],
    settings: NeuralSettings,
    folder: Path,
    labels: Mapping[str, str] = {},
    facts: Mapping[str, int] = {},
    held_out: Sequence[ColumnPair] = (),
) -> Network:
    """Train in `folder`, from where its checkpoint left off if that is of the same job.

    A frozen network starts from the relations' `labels`, sets its threshold on `held_out`, and
    then takes a relation to be as likely as its number of `facts` says.
    """
    torch.manual_seed(settings.seed)
    relations = [None, *sorted({table.relation for table in tables if table.relation})]
    targets = {relation: index for index, relation in enumerate(relations)}
    network = _pretrained(relations, settings).to(_device())
    if isinstance(network, FrozenNetwork):
        network.prepare([labels.get(relation or "", "") for relation in relations], tables)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(trained, settings.learning_rate, fused=True)
    job = xxhash.xxh3_64_hexdigest(repr((settings, tables)).encode())
    batches = _batches(tables, settings)
    done = _resume(network, optimizer, folder, job)
    network.train()
    for step in track(range(done, len(batches)), f"Training on {settings.inputs}"):
        # Seeding each step makes a resumed run the same as an unbroken one.
        torch.manual_seed(settings.seed + step)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * _schedule(step, len(batches))
        scores = network(batches[step])
        truth = torch.tensor([targets[table.relation] for table in batches[step]])
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(scores, truth.to(scores.device)).backward()
        optimizer.step()
        if (step + 1) % settings.checkpoint_every == 0:
            _save(network, optimizer, folder, job, step + 1)
    if settings.is_frozen and held_out:
        network.threshold = best_threshold(network.predict(held_out), held_out)
        network.prior = prior_of(relations, tables, facts)
    _save(network, None, folder, job, len(batches))
    return network


def load_network(folder: Path) -> Network:
    """The network in a checkpoint's folder, which needs no download."""
    saved = _metadata(folder)
    encoder = AutoModel.from_config(AutoConfig.from_pretrained(folder))
    tokenizer = AutoTokenizer.from_pretrained(folder)
    settings = NeuralSettings(**saved["settings"])
    network = _kind(settings)(encoder, tokenizer, saved["relations"], settings)
    network.threshold = saved.get("threshold", network.threshold)
    network.prior = saved.get("prior", network.prior)
    _load_tensors(network, folder)
    return network.to(_device())


def _device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _pretrained(relations: list[str | None], settings: NeuralSettings) -> Network:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        encoder = AutoModel.from_pretrained(settings.encoder, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(settings.encoder)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The encoder {settings.encoder} cannot be loaded: {cause}") from error
    return _kind(settings)(encoder, tokenizer, relations, settings)


def _kind(settings: NeuralSettings) -> type[Network]:
    return FrozenNetwork if settings.is_frozen else PairNetwork


def _batches(tables: Sequence[ColumnPair], settings: NeuralSettings) -> list[list[ColumnPair]]:
    rng = random.Random(settings.seed)
    order = [table for _ in range(settings.epochs) for table in rng.sample(tables, len(tables))]
    size = settings.batch_size
    return [order[start : start + size] for start in range(0, len(order), size)]


def _schedule(step: int, steps: int) -> float:
    """BERT's usual share of the learning rate: up over the first tenth, then down to nothing."""
    return min((step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps), 1.0)


def _save(
    network: Network, optimizer: torch.optim.Adam | None, folder: Path, job: str, steps: int
) -> None:
    tensors = dict(network.state_dict())
    for index, state in (optimizer.state_dict()["state"] if optimizer else {}).items():
        tensors |= {f"{_OPTIMIZER}{index}.{name}": tensor for name, tensor in state.items()}
    saved = {
        "format": FORMAT_VERSION,
        "job": job,
        "steps": steps,
        "settings": asdict(network.settings),
        "relations": network.relations,
        "threshold": network.threshold,
        "prior": network.prior,
    }
    network.row_encoder.config.save_pretrained(folder)
    network.tokenizer.save_pretrained(folder)
    with replacing(folder / CHECKPOINT) as scratch:
        save_file(tensors, scratch, {"natkey": json.dumps(saved)})


def _resume(network: Network, optimizer: torch.optim.Adam, folder: Path, job: str) -> int:
    """Restore the checkpoint of this job, if there is one, and return the steps it had done."""
    if not (folder / CHECKPOINT).exists() or (saved := _metadata(folder))["job"] != job:
        return 0
    state = _load_tensors(network, folder)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    say(f"Resuming {network.settings.inputs} after step {saved['steps']}.")
    return saved["steps"]


def _metadata(folder: Path) -> dict:
    with safe_open(folder / CHECKPOINT, "pt") as file:
        saved = json.loads(file.metadata()["natkey"])
    if saved["format"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a later natkey. Upgrade natkey.")
    return saved


def _load_tensors(network: Network, folder: Path) -> dict[int, dict[str, torch.Tensor]]:
    """Load the weights into the network, and return the optimizer's state."""
    weights = {}
    state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in load_file(folder / CHECKPOINT).items():
        if key.startswith(_OPTIMIZER):
            _, index, name = key.split(".")
            state[int(index)][name] = tensor
        else:
            weights[key] = tensor
    network.load_state_dict(weights)
    return dict(state)
