"""How a stage is declared. The ledger, the runner and Dagster's assets all follow from that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_64

from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Part
from natkey_dagster.store.ledger import Ledger

if TYPE_CHECKING:
    from natkey_dagster.pipeline.engine.context import StageContext

PACKAGE = Path(__file__).parents[2]
SHARED_CODE = ("tables/table", "histories/history")
"""The types that all stages work on."""
SOURCE_CODE = (".py", ".toml", ".lua")

Task = Callable[[], list[Part]]
Versions = dict[str, str]


def _none(home: Home, ledger: Ledger) -> Versions:
    return {}


@dataclass(frozen=True)
class Stage:
    name: str
    """Of its asset, and of its file in `pipeline/stages`."""
    activity: str
    plan: Callable[["StageContext"], Iterable[Task]]
    inputs: tuple[Dataset, ...]
    """A change to one of these is work for it."""
    outputs: tuple[Dataset, ...]
    """The first is the one that its asset shows."""
    code: tuple[str, ...] = ()
    """The modules and packages, beside its own file, on which its results depend."""
    lookups: tuple[Dataset, ...] = ()
    """It reads these too. They only matter to it where an input changes with them."""
    models: Callable[[Home, Ledger], Versions] = _none
    """By the names of their assets. Like new code, they reach unchanged tables with a refresh."""
    settings: Callable[[Home, Ledger], Versions] = _none
    """Other versions that it depends on. A change to these applies to all tables at once."""
    is_structural: bool = False
    """Whether it decides what tables there are, so that readers must wait for the later stages."""
    needs_home: Callable[[Home], bool] = lambda home: False
    """Whether its tasks read the home itself, which a cluster's workers may not see."""

    @property
    def code_version(self) -> str:
        return code_version(f"pipeline/stages/{self.name}", *SHARED_CODE, *self.code)


@cache
def code_version(*modules: str) -> str:
    """A hash of the source files of modules and packages, named as in `keys/model`."""
    digest = xxh3_64()
    for module in modules:
        digest.update(_source_digest(module))
    return digest.hexdigest()


@cache
def _source_digest(module: str) -> bytes:
    folder, digest = PACKAGE / module, xxh3_64()
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder.with_suffix(".py")]:
        if path.suffix in SOURCE_CODE:
            digest.update(path.read_bytes())
    return digest.digest()
