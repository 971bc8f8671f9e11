"""Real calls of English Wikipedia's modules, expanded by natkey and by MediaWiki.

    python -m benchmarks.templates.calls --modules ENGLISH BULGARIAN [--part held-out]

The calls come from the current English dumps and the rendered pages, split by a hash of their text.
Both wikis have the same pages. A template that neither has is given to both as one that shows its
unnamed arguments, so that no call is left out for its red links. The texts must be equal to the
character, but for footnotes. Calls for which MediaWiki shows an error are counted apart.
"""

import argparse
import random
import re
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import DATA
from benchmarks.tables.pages import last_revisions
from benchmarks.tables.rendered import pages_of
from benchmarks.templates.mediawiki import MediaWiki, write_dump
from benchmarks.templates.modules import add_options, real_pages
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.expansion import new_expander
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.templates.calls import CallEnds
from natkey_dagster.templates.expander import Expander, Outcome
from natkey_dagster.templates.failures import has_error
from natkey_dagster.templates.tags import mark_tags, restore_tags

KINDS = {
    "Episode table": "episode table",
    "Track listing": "track ?list(?:ing)?",
    "Sports table": "(?:#invoke:)?sports table",
    "Medals table": "medals table",
    "Historical populations": "historical populations",
    "Football box": "football ?box",
    "convert": "convert|cvt",
    "dts": "dts|date table sorting",
    "nts": "nts|number table sorting",
    "flags": "flag|flagicon|(?-i:(?!URL|IPA)[A-Z]{3})",
}
STAND_IN = "({{{1|}}}{{{2|}}})"
TITLE = "Example"


def articles() -> Iterator[str]:
    for dump in sorted((DATA / "dumps" / "current").glob("enwiki-*")):
        yield from (text for _, text in last_revisions(dump))
    yield from (page["wikitext"] for page in pages_of("all"))


def real_calls(pages: dict[str, str]) -> dict[str, list[str]]:
    """Each kind's distinct calls. Of flags, those whose country's data is among the pages."""
    kinds = "|".join(f"({pattern})" for pattern in KINDS.values())
    head = re.compile(rf"\{{\{{\s*(?:{kinds})\s*(?=[|}}])", re.I)
    calls: dict[str, set[str]] = {kind: set() for kind in KINDS}
    for text in articles():
        ends = CallEnds(text)
        for match in head.finditer(text):
            if (end := ends.of(match.start())) > 0:
                calls[[*KINDS][match.lastindex - 1]].add(text[match.start() : end])
    expander = expander_of(pages)
    calls["flags"] = {call for call in calls["flags"] if not missing(run(expander, call), pages)}
    return {kind: sorted(found) for kind, found in calls.items()}


def made_up_calls(count: int = 100) -> dict[str, list[str]]:
    """For the two modules that those pages hardly call."""
    generator, codes = random.Random(0), ["AFG", "AUS", "CHN", "IND", "JPN", "PAK", "TUR", "USA"]

    def call(head: str, options: list[str], fields: str) -> str:
        teams = generator.sample(codes, generator.randint(2, 8))
        parts = generator.sample(options, 2)
        for at, team in enumerate(teams, 1):
            parts += [f"team{at}={team}", f"name_{team}={{{{flag|{team}}}}}"]
            parts += [f"{field}_{team}={generator.randrange(12)}" for field in fields.split()]
        return "{{" + "\n|".join([head, *parts]) + "}}"

    league = [
        "update=complete",
        "show_GR=yes",
        "result1=Q|col_Q=green1|text_Q=Final",
        "winpoints=2",
    ]
    medals = ["caption=Medals", "host=IND", "team=Club", "show_limit=3", "hide_totals=yes"]
    return {
        "Sports table, made up": [
            call("#invoke:Sports table|main|style=WDL", league, "win draw loss gf ga")
            for _ in range(count)
        ],
        "Medals table, made up": [
            call("Medals table", medals, "gold silver bronze") for _ in range(count)
        ],
    }


def expander_of(pages: dict[str, str]) -> Expander:
    expander = new_expander(Dialect("en"), pages)
    expander.context.revision = TITLE, int(time.time())
    return expander


def run(expander: Expander, call: str) -> Outcome:
    return expander.outcome(mark_tags(call))


def missing(outcome: Outcome, pages: dict[str, str]) -> set[str]:
    return {title for title in outcome.trace.looked_up - pages.keys() if title.startswith("Templ")}


def with_stand_ins(pages: dict[str, str], calls: list[str]) -> dict[str, str]:
    """Only the pages that the calls use."""
    while True:
        expander = expander_of(pages)
        outcomes = [run(expander, call) for call in calls]
        if not (lacking := {title for each in outcomes for title in missing(each, pages)}):
            used = {title for each in outcomes for title in each.trace.looked_up}
            return {title: pages[title] for title in sorted(used & pages.keys())}
        pages = pages | dict.fromkeys(lacking, STAND_IN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--part", choices=["development", "held-out", "all"], default="development")
    parser.add_argument("--size", type=int, default=300, help="the most calls of one kind")
    parser.add_argument("--differences", action="store_true")
    options = parser.parse_args()
    pages, samples = real_pages(*options.modules), {}
    # MediaWiki expands a text as a preview, and modules then add warnings for the editor.
    pages = {title: text.replace("{{REVISIONID}}", "-") for title, text in pages.items()}
    for kind, calls in (real_calls(pages) | made_up_calls()).items():
        wanted = {"development": [0], "held-out": [1], "all": [0, 1]}[options.part]
        part = [call for call in calls if zlib.crc32(call.encode()) % 2 in wanted]
        samples[kind] = random.Random(0).sample(part, min(options.size, len(part)))
    everything = [call for calls in samples.values() for call in calls]
    pages = with_stand_ins(pages, everything)
    with tempfile.TemporaryDirectory() as folder:
        wiki = MediaWiki(Path(folder, "wiki"))
        wiki.load(write_dump(Path(folder, "pages.xml"), pages))
        truth = dict(zip(everything, wiki.expand([(TITLE, c) for c in everything]), strict=True))
    expander = expander_of(pages)
    for kind, calls in samples.items():
        start = time.process_time()
        texts = {call: restore_tags(run(expander, call).text) for call in calls}
        each = (time.process_time() - start) / max(len(calls), 1)
        shown = [call for call in calls if not has_error(truth[call])]
        wrong = [c for c in shown if strip_tags(texts[c]).strip() != strip_tags(truth[c]).strip()]
        print(
            f"{kind:23} {len(shown) - len(wrong)} of {len(shown)} equal, {each * 1000:.1f} ms; "
            f"MediaWiki shows an error for {len(calls) - len(shown)} more"
        )
        for call in (
            wrong[:3] + [c for c in calls if c not in shown][:2] if options.differences else ()
        ):
            print(difference(call, strip_tags(truth[call]), strip_tags(texts[call])))


def difference(call: str, expected: str, text: str) -> str:
    at = next(
        (at for at, pair in enumerate(zip(expected, text, strict=False)) if len(set(pair)) > 1), 0
    )
    around = slice(max(at - 40, 0), at + 160)
    return f"  {call[:100]!r}\n    MediaWiki {expected[around]!r}\n    natkey    {text[around]!r}"


if __name__ == "__main__":
    main()
