"""natkey evaluate"""

from typing import Annotated, Any

import typer

from natkey_dagster.cli.options import Format, FormatOption, HomeOption
from natkey_dagster.cli.output import print_grid, print_record
from natkey_dagster.cli.train import AuthorsOption, DumpsOption, LabelsArgument
from natkey_dagster.progress import say

SCORING = {
    "paper": "the authors' tables, folds by table, the authors' scoring",
    "unseen": "the authors' tables, folds by page, strict scoring",
    "histories": "model-labelled histories, folds by wiki, strict scoring",
    "varied": "model-labelled tables, half with keys of several columns, folds by page",
    "own": "your labels, folds by page, strict scoring",
}


def evaluate(
    labels: LabelsArgument = None,
    dumps: DumpsOption = None,
    authors: AuthorsOption = False,
    protocol: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{', '.join(SCORING)}. Repeatable. Default: all."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="U, UNM, LE, ZH, natkey, natkey without a part (natkey-priors), or a feature set "
            "for the paper's forest (LTS, LS-header). Repeatable. Default: all but ablations.",
        ),
    ] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Default: 10, or 2 if quick.")] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Small models: rougher figures, much sooner.")
    ] = False,
    output: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Cross-validate the paper's methods and natkey's model, and log the runs to MLflow."""
    from natkey_dagster.keys.evaluation.plan import Plan
    from natkey_dagster.store.home import Home
    from natkey_dagster.training.keys.evaluation import EXPERIMENT, evaluate_keys
    from natkey_dagster.training.keys.labels import TrainingSet, label_files

    plan, opened = Plan.of(protocol or [], method or [], folds, quick), Home.at(home)
    training = TrainingSet.gathered(opened, label_files(opened, labels or [], authors), dumps)
    scores, _ = evaluate_keys(opened, training.examples, plan)
    for (name,), part in scores.group_by("protocol", maintain_order=True):
        rows = part.to_dicts()
        if output is Format.jsonl:
            for row in rows:
                print_record(row)
        else:
            title = f"F1 with 95% intervals, {name}: {SCORING[name]} ({rows[0]['tables']:,} tables)"
            print_grid(["Method", "Any key", "Global", "Local"], map(_cells, rows), title)
    say(f"ZH runs without its web search. `natkey ui` shows MLflow's experiment {EXPERIMENT}.")


def _cells(row: dict[str, Any]) -> list[str]:
    return [row["method"]] + [
        f"{row[f'{kind}_f1']:.3f} ({row[f'{kind}_f1_low']:.2f}–{row[f'{kind}_f1_high']:.2f})"
        for kind in ("any", "global", "local")
    ]
