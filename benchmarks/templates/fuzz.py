"""Random templates, calls and uses of the Lua library, expanded by natkey and by MediaWiki.

python -m benchmarks.templates.fuzz [--seed 1] [--size 5000]
"""

import argparse
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

from benchmarks.templates.mediawiki import MediaWiki, write_dump
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.expansion import new_expander
from natkey_dagster.templates import brackets
from natkey_dagster.templates.context import Trace
from natkey_dagster.templates.failures import failures_in, has_error
from natkey_dagster.templates.frames import Frame
from natkey_dagster.templates.tags import mark_tags, restore_tags

TITLE = "Ann's page"
TEMPLATES = 30
WORDS = ["a", "B", "é", "1", "01", "2.0", "-3", "1234567.5", "", " ", "\n", " x ", "y=z", "&amp;"]
MARKUP = [
    "*", "#", ":", "[[P|q]]", "[[P]]", "[x]", "{{!}}", "{{=}}", "<!-- | -->", "\n<!-- c -->\n",
    "<nowiki>|}}</nowiki>", "<b class=c>t</b>", "''", "\n==h|i==\n", "-{r|s}-", "{{{!}}",
    "{{PAGENAME}}", "<noinclude>n</noinclude>", "<includeonly>i</includeonly>",
]  # fmt: skip
STRAYS = ["{", "}", "{{", "}}", "{{{", "}}}", "[[", "]]", "|", "=", "\n=", "<", "<noinclude/>"]
NAMES = ["1", "2", "3", "n", " n ", "m"]
FUNCTIONS = {
    "#if": 3, "#ifeq": 4, "#switch": 5, "#iferror": 3, "lc": 1, "uc": 1, "ucfirst": 1, "lcfirst": 1,
    "formatnum": 1, "urlencode": 1, "#titleparts": 3, "padleft": 3, "padright": 2, "plural": 3,
}  # fmt: skip
NUMBERS = ["0", "1", "2", "7", "0.5", "2.675", "100", "1e3", "1e-7", "123456789012", "pi", ".25"]
OPERATORS = "+ - * / ^ mod fmod div round = <> < >= and or e"
UNARY = "- + not abs floor ceil trunc sqrt ln exp sin"
TIMES = [
    "Y-N-D", "D M Y", "M D, Y", "M Y", "Y-N", "N/D/Y", "Y/N/D", "D.N.Y", "Y-N-D 13:05",
    "Y-N-D +D days", "D M Y -N months", "Y-N-D + 1 year", "M Dth Y", "Y-N-DT01:02:03Z",
    "Y-N-D 7:30 pm", "Y-N-D 19:00 UTC+2", "D M Y 20:45 CEST", "Y-N-D 01:00 -03:30",
]  # fmt: skip
PATTERN_ITEMS = [
    "a", "é", ".", "%a", "%A", "%d", "%s", "%w", "%p", "%u", "[a-c]", "[^é%d]", "[%S,]", "%.",
    "%b()", "%f[%a]", "()", "(%a+)", "(.-)", ".*", "%s*", "%d+", "a?", ".-", "$",
]  # fmt: skip
LUA_TEXTS = [
    "",
    "a",
    "é",
    "Ab",
    " ",
    "12",
    "(x)",
    ",",
    ".",
    "\\n",
    "<",
    "&lt;",
    "[[",
    "*",
    "Ж",
    "'",
]
LUA_CALLS = [
    "mw.ustring.find(S, P)", "mw.ustring.match(S, P, I)", "mw.ustring.gsub(S, P, '<%0>')",
    "mw.ustring.find(S, S, 1, true)", "mw.ustring.sub(S, I, I)", "mw.ustring.upper(S)",
    "mw.ustring.len(S)", "mw.ustring.codepoint(S, 1, -1)", "mw.ustring.gmatch(S, P)()",
    "#(string.gsub(string.rep(S, 40), P, '%0%0'))", "mw.text.trim(S)", "mw.text.trim(S, 'a%s')",
    "table.concat(mw.text.split(S, '[, ]'), '/')", "table.concat(mw.text.split(S, ''), '/')",
    "table.concat(mw.text.split(string.rep(S, 50), P), '/')",
    "mw.text.nowiki(S)", "mw.text.encode(S)", "mw.text.decode(S)", "mw.uri.encode(S, 'WIKI')",
    "mw.text.listToText({S, S, S})", "mw.text.truncate(S, I)", "mw.text.jsonEncode({S, I})",
    "mw.text.tag('b', {title = S}, S)", "mw.getContentLanguage():formatNum(I * 1234.5)",
    "mw.html.create('b'):attr('title', S):css('top', I):addClass('c'):wikitext(S):tag('br'):done()",
    "mw.title.new('Template:T' .. S)", "mw.getContentLanguage():ucfirst(S)",
    "mw.message.newRawMessage('$1 $2', S, I):plain()", "require('bit32').bxor(I, 77)",
    "os.time({year = 2000 + I, month = I, day = I})",
]  # fmt: skip


def wikitext(random: Random, depth: int, templates: int) -> str:
    """It calls only the first few templates, so none of them calls itself."""

    def inner() -> str:
        return wikitext(random, depth - 1, templates)

    def piece() -> str:
        kind = random.random() * (1 if depth else 0.5)
        if kind < 0.5:
            return random.choice(WORDS if kind < 0.35 else MARKUP if kind < 0.48 else STRAYS)
        if kind < 0.7:
            return "{{{" + random.choice(NAMES) + random.choice(["", "|", "|" + inner()]) + "}}}"
        if kind < 0.85 and templates:
            head, count = f"t{random.randrange(templates)}", random.randrange(4)
        else:
            name, count = random.choice([*FUNCTIONS.items()])
            head, count = f"{name}:{inner()}", count - 1
        names = ["", "", "", "1=", "n =", "m=", "a=", "#default="]
        return (
            "{{" + head + "".join(f"|{random.choice(names)}{inner()}" for _ in range(count)) + "}}"
        )

    return "".join([piece() for _ in range(random.randint(1, 3))])


def expression(random: Random, depth: int = 3) -> str:
    kind = random.random() * bool(depth)
    if kind < 0.25:
        return random.choice(NUMBERS)
    left, right = expression(random, depth - 1), expression(random, depth - 1)
    if kind < 0.4:
        return f"{random.choice(UNARY.split())} {left}"
    return ("({})" if kind < 0.6 else "{}").format(
        f"{left} {random.choice(OPERATORS.split())} {right}"
    )


def time(random: Random) -> str:
    parts = {
        "Y": str(random.randint(1000, 2100)),
        "N": random.choice(["1", "02", "9", "12"]),
        "D": random.choice(["4", "07", "15", "28", "31"]),
        "M": random.choice(["January", "feb", "Sept", "December"]),
    }
    written = "".join([parts.get(mark, mark) for mark in random.choice(TIMES)])
    return f"{{{{#time:{' '.join(random.sample('YyLonmMFjdzDlNwWaAgGhHisUtcr', 4))}|{written}}}}}"


def lua(random: Random) -> str:
    choices: dict[str, Callable[[], str]] = {
        "S": lambda: '"' + "".join(random.choices(LUA_TEXTS, k=random.randrange(6))) + '"',
        "P": lambda: '"' + "".join(random.choices(PATTERN_ITEMS, k=random.randint(1, 3))) + '"',
        "I": lambda: str(random.choice([-4, -1, 1, 2, 3, 9])),
    }
    return re.sub(r"(?<![%\w])[SPI]\b", lambda hole: choices[hole[0]](), random.choice(LUA_CALLS))


def cases(seed: int, size: int) -> tuple[dict[str, str], list[str]]:
    """A wiki's pages, and `size` texts of each of four kinds."""
    random = Random(seed)
    texts = {f"Template:T{at}": f"({wikitext(random, 3, at)})" for at in range(TEMPLATES)}
    calls = "".join([f"function() return {lua(random)} end,\n" for _ in range(size)])
    texts["Module:Cases"] = f"local cases = {{{calls}}}\n" + (
        "return {show = function(frame) return mw.allToString(cases[frame.args[1] + 0]()) end}"
    )
    pages = [f"({wikitext(random, 3, TEMPLATES)})" for _ in range(size)]
    pages += [f"{{{{#expr:{expression(random)}}}}}" for _ in range(size)]
    pages += [time(random) for _ in range(size)]
    return texts, pages + [f"{{{{#invoke:Cases|show|{at + 1}}}}}" for at in range(size)]


def disagreements(wiki: MediaWiki, texts: Mapping[str, str], pages: list[str]) -> tuple[list, int]:
    """Each page that differs, with both texts; and how many MediaWiki shows without an error.

    Where it shows an error, natkey must not show a text either. Red links are left out.
    """
    wiki.folder.mkdir(exist_ok=True)
    wiki.load(write_dump(wiki.folder / "cases.xml", texts))
    expander = new_expander(Dialect("xx"), texts)
    expander.context.revision = TITLE, 1
    found, compared = [], 0
    for page, expected in zip(pages, wiki.expand([(TITLE, page) for page in pages]), strict=True):
        text = expander.expand(brackets.parse(mark_tags(page)), Frame(expander.expand))
        if any(title not in texts for title in expander.context.trace.looked_up):
            pass
        elif has_error(expected):
            found += [(page, expected, text)] * (not any(failures_in(text)))
        else:
            compared += 1
            found += [(page, expected, text)] * (restore_tags(text) != expected)
        expander.context.trace = Trace()
    return found, compared


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=2000, help="cases of each kind")
    options = parser.parse_args()
    texts, pages = cases(options.seed, options.size)
    with tempfile.TemporaryDirectory() as folder:
        found, compared = disagreements(MediaWiki(Path(folder)), texts, pages)
    lines = texts["Module:Cases"].splitlines()
    for page, expected, text in found:
        case = lines[int(page[21:-2]) - 1] if page.startswith("{{#invoke") else page
        print(f"{case!r}\n    MediaWiki {expected!r}\n    natkey    {text!r}")
    print(f"{len(found)} differ, of {compared} that MediaWiki shows without an error or red link")


if __name__ == "__main__":
    main()
