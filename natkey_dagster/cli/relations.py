"""natkey relations, natkey train relations and natkey evaluate relations"""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from natkey_dagster.cli.graph import update_graph
from natkey_dagster.cli.options import (
    FilesArgument,
    Format,
    FormatOption,
    HomeOption,
    TemplatesOption,
)
from natkey_dagster.cli.output import (
    column_labels,
    heading,
    identity,
    noting_empty,
    print_grid,
    print_record,
    printable,
)
from natkey_dagster.errors import InputError
from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.tables.table import Table

if TYPE_CHECKING:
    import pyarrow as pa

    from natkey_dagster.relations.relation import Relation

_NEURAL = "The paper's model"


class Preset(StrEnum):
    small = "small"
    paper = "paper"


def relations(
    files: FilesArgument,
    format: FormatOption = Format.table,
    neural: Annotated[
        bool, typer.Option("--neural", help="Use the paper's model, not the default.")
    ] = False,
    templates: TemplatesOption = None,
    home: HomeOption = None,
) -> None:
    """Print the relations between each table's columns: DBpedia's, or those of your graph."""
    from natkey_dagster.pipeline.files import FileReader
    from natkey_dagster.pipeline.find_relations import chosen_model, find_relations

    opened = Home.at(home)
    model = chosen_model(opened, neural)
    reader = FileReader(files, templates or ())
    tables = (each for path in files for each in noting_empty(path, reader.subjects(path)))
    for table, found in find_relations(tables, model, opened):
        if format is Format.jsonl:
            print_record(_record(table, found))
        else:
            _print_relations(table, found)


def train_relations(
    graph: Annotated[
        Path | None,
        typer.Option(help="N-Triples, Turtle or TSV. Default: the sources of the last training."),
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(help="Labels, domains and ranges; also as RDF/XML.")
    ] = None,
    paragraphs: Annotated[
        Path | None, typer.Option(help='For contexts: JSON Lines with a "text", or a dump.')
    ] = None,
    tables: Annotated[
        list[Path] | None,
        typer.Option(help="For headers: any file of tables, or a home. May be repeated."),
    ] = None,
    neural: Annotated[
        Preset | None, typer.Option(help="Train it too, at this size.", rich_help_panel=_NEURAL)
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A hub name or a folder.", rich_help_panel=_NEURAL)
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the tables.", rich_help_panel=_NEURAL)
    ] = None,
    ablation: Annotated[
        bool, typer.Option("--ablation", help="Also T, T+C and T+H.", rich_help_panel=_NEURAL)
    ] = False,
    home: HomeOption = None,
) -> None:
    """Train the home's relation model on a knowledge graph. No labelled tables are needed."""
    from natkey_dagster.relations.neural.settings import PRESETS
    from natkey_dagster.store.relation_models import require_torch
    from natkey_dagster.training.receipts import record
    from natkey_dagster.training.relations.evaluation import build_ablation
    from natkey_dagster.training.relations.sources import Sources
    from natkey_dagster.training.relations.training import train

    opened = Home.at(home)
    if (sources := Sources(graph) if graph else Sources.recorded(opened)) is None:
        raise InputError("Name a knowledge graph with --graph.")
    given = {"ontology": ontology, "paragraphs": paragraphs, "tables": tuple(tables or ())}
    sources = replace(sources, **_given(given))
    if neural:
        require_torch()
        settings = replace(PRESETS[neural], **_given({"encoder": encoder, "epochs": epochs}))
        sources = replace(sources, neural=settings, neural_ablation=ablation)
    elif encoder or epochs or ablation:
        raise InputError("--encoder, --epochs and --ablation need --neural.")
    model = train(opened, sources)
    say(f"Relation model {model.id} knows {len(model.iris):,} relations and is now active.")
    _print_scores(build_ablation(opened, sources), Format.table)
    record(opened, "relation_ablation")
    update_graph(opened)


def evaluate_relations(
    t2dv2: Annotated[
        Path | None,
        typer.Argument(help="T2Dv2 as a tar archive. Without it, scores on synthetic tables."),
    ] = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Score the home's relation models, with and without each kind of evidence."""
    from natkey_dagster.training.relations.evaluation import evaluate

    _print_scores(evaluate(Home.at(home), t2dv2), format)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def _record(table: Table, found: list["Relation"]) -> dict[str, Any]:
    return identity(table) | {
        "relations": [own._asdict() for own in found if not own.is_of_page],
        "page_relations": [own._asdict() for own in found if own.is_of_page],
    }


def _print_relations(table: Table, found: list["Relation"]) -> None:
    if not found:
        print(printable(f"{heading(table)}: no relations\n"))
        return

    def label(column: int | None) -> str:
        return "the page" if column is None else column_labels(table.column_names, [column])

    rows = [
        (label(subject), label(column), iri, f"{probability:.2f}")
        for subject, column, iri, probability in found
    ]
    print_grid(["subject", "object", "relation", "probability"], rows, heading(table), [2])


def _print_scores(scores: "pa.Table", format: Format) -> None:
    if format is Format.jsonl:
        for record in scores.to_pylist():
            print_record(record)
        return
    rows = [
        [f"{value:.3f}" if isinstance(value, float) else value for value in record.values()]
        for record in scores.to_pylist()
    ]
    print_grid([name.replace("_", " ") for name in scores.column_names], rows)
