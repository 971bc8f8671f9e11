"""Typed values against model-labelled cells that played no part in their design.

python -m benchmarks.values [--errors]
"""

import argparse
import math
from collections import Counter, defaultdict

from benchmarks.labels.values import Reading, load_values
from natkey_dagster.values.language import language_named
from natkey_dagster.values.numbers import read_unit
from natkey_dagster.values.typed import type_table
from natkey_dagster.values.units import convert
from natkey_dagster.values.value import Value

TYPED_KINDS = ("number", "date", "duration")


def says(value: Value, reading: Reading) -> bool:
    """A year that is taken for a plain number is wrong, and so is the reverse."""
    if reading.kind == "date":
        return (value.date, value.date_precision) == (reading.date, reading.date_precision)
    if value.number is None or reading.kind not in TYPED_KINDS:
        return False
    if reading.kind == "number":
        return value.date is None and math.isclose(value.number, reading.number, rel_tol=1e-6)
    seconds = convert(value.number, value.unit, "s")
    return seconds is not None and math.isclose(seconds, reading.seconds, rel_tol=1e-6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list the wrong values")
    shows_errors = parser.parse_args().errors
    labels, skipped = load_values()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for table, row, column, language, readings in labels:
        value = type_table(table, language)[row][column]
        is_typed = value.number is not None or value.date is not None
        fitting = [each for each in readings if says(value, each)]
        is_typable = all(each.kind in TYPED_KINDS for each in readings)
        spelled = {each.unit for each in fitting if each.kind == "number"}
        units = {each and (read_unit(each, language_named(language)) or each) for each in spelled}
        has_unit = bool(value.unit and units)
        for group in (language, "all"):
            counts[group].update(
                cells=1,
                typed=int(is_typed),
                right=int(bool(fitting)),
                typable=int(is_typable),
                found=int(is_typable and is_typed),
                units=int(has_unit),
                right_units=int(has_unit and value.unit in units),
            )
        if shows_errors and ((is_typed and not fitting) or (has_unit and value.unit not in units)):
            print(language, table.column_names[column], table.rows[row][column], value, readings)
    print("| language | cells | typed values right | numbers and dates typed | units right |")
    print("|---|---|---|---|---|")
    for group in sorted(counts, key=lambda group: (group == "all", group)):
        count = counts[group]
        pairs = (("right", "typed"), ("found", "typable"), ("right_units", "units"))
        shares = [f"{count[a] / max(count[b], 1):.1%} of {count[b]}" for a, b in pairs]
        print(f"| {group} | {count['cells']} | {' | '.join(shares)} |")
    print(f"{skipped} labels point to cells that are read differently now.")


if __name__ == "__main__":
    main()
