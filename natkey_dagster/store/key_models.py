"""A home's key models: each in a folder of its own, and one of them active."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from natkey_dagster.atomic import write_atomically
from natkey_dagster.keys.model import KeyModel, OutdatedModelError
from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.tables.files import read_file

if TYPE_CHECKING:
    from natkey_dagster.keys.labels import Label


def model_folder(home: Home, model_id: str) -> Path:
    return home.models / "keys" / model_id


def active_folder(home: Home) -> Path | None:
    """None while the shipped model is in use."""
    pointer = _pointer(home)
    return model_folder(home, pointer.read_text().strip()) if pointer.exists() else None


def trained_key_model(home: Home) -> KeyModel:
    """The model that the home last accepted, or else the shipped one."""
    if (folder := active_folder(home)) is None:
        return KeyModel.shipped()
    try:
        return KeyModel.load(folder)
    except OutdatedModelError:
        return _upgraded(home, folder)


def active_key_model(home: Home) -> KeyModel:
    """The trained model, following the labels that were saved in the home since, too."""
    tables = (table for path in followed_labels(home).values() for table in read_file(path))
    return trained_key_model(home).following(tables)


def active_key_model_id(home: Home) -> str:
    return trained_key_model(home).id


def followed_labels(home: Home) -> dict[str, Path]:
    """The home's label files by a hash of their content, without those that were set aside."""
    aside = _set_aside(home).read_text().split() if _set_aside(home).exists() else []
    return {digest: path for digest, path in _label_files(home).items() if digest not in aside}


def set_labels_aside(home: Home, are_aside: bool) -> None:
    """Those saved so far then stand for their own tables alone."""
    if are_aside and (files := _label_files(home)):
        write_atomically(_set_aside(home), "\n".join(files).encode())
    else:
        _set_aside(home).unlink(missing_ok=True)


def keep(home: Home, model: KeyModel, labels: Sequence["Label"]) -> None:
    from natkey_dagster.keys.label_archive import save_labels

    if model.id != KeyModel.shipped().id:
        save_labels(model_folder(home, model.id), labels)
        model.save(model_folder(home, model.id))


def activate(home: Home, model: KeyModel) -> None:
    if model.id == KeyModel.shipped().id:
        _pointer(home).unlink(missing_ok=True)
    else:
        write_atomically(_pointer(home), f"{model.id}\n".encode())


def _upgraded(home: Home, folder: Path) -> KeyModel:
    """A model of today's format from the old one's labels. The old folder stays as it is."""
    from natkey_dagster.keys.adapting import adapted, as_own
    from natkey_dagster.keys.examples import Examples
    from natkey_dagster.keys.label_archive import load_labels
    from natkey_dagster.keys.labels import LabelSet

    say(f"An earlier natkey trained the key model {folder.name}. Learning its labels again.")
    own = as_own(load_labels(folder))
    examples = Examples.shipped() + LabelSet(own).examples()
    model = adapted(own, examples, KeyModel.shipped().precedents.likeness)
    if home.is_writable:
        keep(home, model, own)
        activate(home, model)
    return model


def _label_files(home: Home) -> dict[str, Path]:
    paths = sorted(home.labels.glob("*.jsonl"))
    return {xxh3_64_hexdigest(path.read_bytes()): path for path in paths}


def _pointer(home: Home) -> Path:
    return home.models / "keys" / "active"


def _set_aside(home: Home) -> Path:
    return home.models / "keys" / "labels-set-aside"
