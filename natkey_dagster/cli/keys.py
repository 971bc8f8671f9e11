"""natkey keys"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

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

if TYPE_CHECKING:
    from natkey_dagster.keys.explain import Explanation
    from natkey_dagster.keys.prediction import Key
    from natkey_dagster.pipeline.find_keys import Finding

DUPLICATES_SHOWN = 5


def keys(
    files: FilesArgument,
    format: FormatOption = Format.table,
    min_precision: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Give fewer keys, of which this share is right."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add reasons, runners-up and repeated key values.")
    ] = False,
    templates: TemplatesOption = None,
    home: HomeOption = None,
) -> None:
    """Find the natural key of each table in the files. No home is needed."""
    from natkey_dagster.pipeline.files import FileReader
    from natkey_dagster.pipeline.find_keys import find
    from natkey_dagster.store.home import Home
    from natkey_dagster.store.key_models import active_key_model

    reader = FileReader(files, templates or ())
    tables = (each for path in files for each in noting_empty(path, reader.subjects(path)))
    findings = find(tables, active_key_model(Home.at(home)), min_precision, explain)
    if format is Format.jsonl:
        for finding in findings:
            print_record(_record(finding))
    elif explain:
        for finding in findings:
            print(printable("\n  ".join(_in_words(finding))), end="\n\n")
    elif rows := list(map(_summary, findings)):
        print_grid(["Table", "Rows", "Key", "Kind", "Probability"], rows, highlight=[2])


def _record(finding: "Finding") -> dict[str, Any]:
    table, prediction, explanation = finding
    names = table.column_names

    def described(key: "Key | None") -> dict[str, Any] | None:
        if key is None:
            return None
        named = [names[column] for column in key.columns]
        return {"columns": key.columns, "names": named, "probability": key.probability}

    record = identity(table) | {
        "key": described(prediction.key),
        "key_kind": prediction.key and prediction.key.kind,
        "global_key": described(prediction.global_key),
        "local_key": described(prediction.local_key),
        "orientation": prediction.orientation,
        "key_row": prediction.key_row,
    }
    if explanation:
        record["explanation"] = {
            "reasons": explanation.reasons,
            "runners_up": list(map(described, explanation.runners_up)),
            "duplicates": [each._asdict() for each in explanation.duplicates],
            "context": explanation.context,
        }
    return record


def _summary(finding: "Finding") -> Sequence[object]:
    table, prediction = finding.table, finding.prediction
    shape = "" if prediction.orientation == "upright" else prediction.orientation
    if (key := prediction.key) is None:
        return heading(table), len(table.rows), "none", table.kind.replace("data", shape), ""
    label, kind = (
        column_labels(table.column_names, key.columns),
        key.kind + (shape and f", {shape}"),
    )
    return heading(table), len(table.rows), label, kind, f"{key.probability:.2f}"


def _in_words(finding: "Finding") -> Iterable[str]:
    names, key = finding.table.column_names, finding.prediction.key

    def named(key: "Key") -> str:
        return f"{column_labels(names, key.columns)} ({key.kind}, {key.probability:.2f})"

    yield heading(finding.table)
    yield f"Key: {named(key) if key else 'none'}"
    if explanation := finding.explanation:
        yield from (f"- {reason}" for reason in explanation.reasons)
        if explanation.context:
            context = (f"{name} = {text}" for name, text in explanation.context.items())
            yield f"Global together with: {'; '.join(context).replace('page_title', 'page', 1)}"
        if explanation.runners_up:
            yield f"Runners-up: {', '.join(map(named, explanation.runners_up))}"
        yield from _repeats(explanation)


def _repeats(explanation: "Explanation") -> Iterable[str]:
    for value, rows in explanation.duplicates[:DUPLICATES_SHOWN]:
        numbers = ", ".join(str(row + 1) for row in rows)
        yield f"Repeated: {' + '.join(value) or '(empty)'} in data rows {numbers}"
    if (more := len(explanation.duplicates) - DUPLICATES_SHOWN) > 0:
        yield f"... and {more} more repeated values"
