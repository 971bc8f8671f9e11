"""The files that a home's relation models are built from."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import InputError
from natkey_dagster.relations.neural.settings import NeuralSettings
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import relations_folder
from natkey_dagster.tables.table import Table


@dataclass(frozen=True)
class Sources:
    graph: Path
    ontology: Path | None = None
    paragraphs: Path | None = None
    tables: tuple[Path, ...] = ()
    """Files of tables, ready-made header counts, or homes."""
    neural: NeuralSettings | None = None
    """How to train the paper's model, if at all."""
    neural_ablation: bool = False

    @classmethod
    def recorded(cls, home: Home) -> "Sources | None":
        if not _record(home).exists():
            return None
        saved = json.loads(_record(home).read_bytes())
        return cls(
            Path(saved["graph"]),
            saved["ontology"] and Path(saved["ontology"]),
            saved["paragraphs"] and Path(saved["paragraphs"]),
            tuple(map(Path, saved["tables"])),
            saved["neural"] and NeuralSettings(**saved["neural"]),
            saved["neural_ablation"],
        )

    def record(self, home: Home) -> None:
        text = json.dumps(asdict(self), indent=1, default=lambda path: str(path.resolve()))
        write_atomically(_record(home.create()), text.encode())

    def check(self) -> None:
        for path in filter(None, [self.graph, self.ontology, self.paragraphs, *self.tables]):
            if not path.exists():
                raise InputError(f"{path}: no such file.")

    def corpus(self) -> Iterator[Table]:
        """The data tables among `tables`."""
        from natkey_dagster.relations.headers import is_header_counts

        for path in self.tables:
            if path.is_dir() or not is_header_counts(path):
                yield from (table for table in _read(path) if table.kind == "data")


def _record(home: Home) -> Path:
    return relations_folder(home) / "sources.json"


def _read(path: Path) -> Iterator[Table]:
    from natkey_dagster.pipeline.files import read_subjects
    from natkey_dagster.pipeline.reading import keyed_histories

    if path.is_dir():
        stored = keyed_histories(Home.at(path))
        return (each.history.versions[-1].table for each in stored if each.is_current)
    return (table for table, _ in read_subjects(path))
