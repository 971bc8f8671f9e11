"""natkey train"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from natkey_dagster.cli.graph import update_graph
from natkey_dagster.cli.options import HomeOption
from natkey_dagster.cli.output import print_grid
from natkey_dagster.progress import say

if TYPE_CHECKING:
    from natkey_dagster.store.home import Home

LabelsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[LABELS]...",
        help="Table JSON Lines with global_keys and local_keys, history labels, or the file of the "
        "paper's authors. They add to the shipped labels and to those in the home.",
    ),
]
DumpsOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The dumps that history labels point into.")
]
AuthorsOption = Annotated[
    bool, typer.Option("--authors", help="Fetch the paper's whole ground truth, and add it.")
]
PARTS = {"own": "Yours", "base": "Shipped (a sample)"}


def train_keys(
    labels: LabelsArgument = None,
    dumps: DumpsOption = None,
    authors: AuthorsOption = False,
    fresh: Annotated[
        bool,
        typer.Option(
            "--fresh", help="Leave out the home's labels. Alone, this restores the shipped model."
        ),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Activate the new model without cross-validation.")
    ] = False,
    build: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Leave out the shipped labels, and write here instead of to the home.",
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Train the key model, and make it the active one if it is no worse in cross-validation."""
    from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
    from natkey_dagster.store.home import Home
    from natkey_dagster.training.keys.labels import TrainingSet, label_files
    from natkey_dagster.training.keys.recording import record_training
    from natkey_dagster.training.keys.training import train as train_model

    opened = Home.at(home)
    paths = label_files(opened, labels or [], authors)
    if build:
        from natkey_dagster.keys.labels import read_labels
        from natkey_dagster.training.keys.building import build as build_model

        label_sets = (each for path in paths for each in read_labels(path, dumps))
        model = build_model(label_sets, build, Hyperparameters())
        print(f"Model {model.id} of {sum(model.about['tables'].values()):,} tables is in {build}.")
        return
    training = train_model(
        TrainingSet.gathered(opened, paths, dumps, fresh), Hyperparameters(), force=force
    )
    if training.comparisons:
        rows = [
            (PARTS[part], each.tables, f"{each.before:.3f}", f"{each.after:.3f}")
            for part, each in training.comparisons.items()
        ]
        print_grid(["Held-out labels", "Tables", "F1 before", "F1 after"], rows)
    print(training.verdict)
    if training.is_active:
        _show_changes(opened)
    record_training(opened, training)
    update_graph(opened)


def _show_changes(home: "Home") -> None:
    from natkey_dagster.store.key_models import active_key_model
    from natkey_dagster.training.keys.impact import key_changes

    if not (changes := key_changes(home, active_key_model(home))):
        return
    moved = changes.total() - changes["kept"]
    print(
        f"{moved:,} of {changes.total():,} stored keys would change: {changes['changed']:,} to "
        f"other columns, {changes['gained']:,} gained, {changes['lost']:,} lost."
    )
    say("`natkey run --refresh` predicts the stored tables again with this model.")
