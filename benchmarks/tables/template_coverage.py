"""The share of template uses in table cells that a rule renders.

    python -m benchmarks.tables.template_coverage DUMP... [--missing 50]

A use is a call anywhere in a table, outside comments and footnotes; one within another counts too.
Rules are chosen by counting, so only a dump that nobody counted from gives a fair figure.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tables.pages import last_revisions
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.expansion import CALLED, by_rule
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.tables.wikitext.scan import scan
from natkey_dagster.templates.calls import find_calls


def calls_in(text: str) -> Iterator[str]:
    for start, end in find_calls(text):
        yield text[start:end]
        yield from calls_in(text[start + 2 : end - 2])


def calls_in_tables(dump: Path) -> Iterator[str]:
    for _, text in last_revisions(dump):
        covered = 0
        for span in scan(text, Dialect.of()):
            if span.start >= covered:
                covered = span.end
                yield from calls_in(strip_tags(span.source))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+", type=Path)
    parser.add_argument("--missing", type=int, default=0, help="list this many without a rule")
    options = parser.parse_args()
    expand = by_rule(Dialect.of()).expand
    missing: Counter[str] = Counter()
    for dump in options.dumps:
        calls = list(calls_in_tables(dump))
        canonical = [call for call in calls if expand(call).lstrip(CALLED).startswith("{{")]
        missing.update(call[2:-2].partition("|")[0].strip().lower() for call in canonical)
        print(f"{dump.name}: {1 - len(canonical) / max(len(calls), 1):.1%} of {len(calls)} uses")
    for name, count in missing.most_common(options.missing):
        print(f"{count:7} {name}")


if __name__ == "__main__":
    main()
