"""A home's key models: which one is active, and how a new one takes its place."""

from natkey_dagster.keys.model import KeyModel
from natkey_dagster.store.home import Home


def active_key_model(home: Home) -> KeyModel:
    """The model that the home last accepted, or else the shipped one."""
    pointer = home.models / "keys" / "active"
    if not pointer.exists():
        return KeyModel.shipped()
    return KeyModel.load(pointer.with_name(pointer.read_text().strip()))
