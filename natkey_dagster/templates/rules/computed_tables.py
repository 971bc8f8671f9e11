"""The rows of the tables in which a template ranks, adds or compares what it is given."""

from collections.abc import Iterable, Iterator
from itertools import count, takewhile

from natkey_dagster.templates.rules.call import Call
from natkey_dagster.templates.rules.numbers import fixed, group_digits, number_in
from natkey_dagster.templates.rules.words import olympic

_MEDALS = ("gold", "silver", "bronze")


def _row(cells: Iterable[object], mark: str = "|") -> str:
    return "\n|-" + "".join(f"\n{mark} {cell}" for cell in cells)


def _count(call: Call, name: str, usual: float = 0) -> float:
    """What is not a number stays unread, and so is kept as an unknown argument."""
    number = number_in(call.arguments.get(name, ""))
    if number is None:
        return usual
    call.get(name)
    return number


def _codes(call: Call, stems: Iterable[str]) -> list[str]:
    """What follows the stems in names such as gold_NOR, in the order of writing."""
    parts = (name.partition("_") for name in call.arguments)
    return [*dict.fromkeys(code for stem, _, code in parts if code and stem in stems)]


def medals(_: str, call: Call) -> str:
    won = {c: [_count(call, f"{medal}_{c}") for medal in _MEDALS] for c in _codes(call, _MEDALS)}
    names = {code: call.get(f"name_{code}") or f"[[{olympic(code, call)}]]" for code in won}
    skip = bool(call.get("hide_rank"))
    text = _row(
        ["Rank", call.get("team") or "Nation", "Gold", "Silver", "Bronze", "Total"][skip:], "!"
    )
    ranks: dict[tuple[float, ...], int] = {}
    order = sorted(won, key=lambda code: ([-n for n in won[code]], names[code]))
    for place, code in enumerate(order, 1):
        name = names[code] + "*" * bool(call.get(f"host_{code}")) + call.get(f"note_{code}")
        counts = (f"{number:g}" for number in (*won[code], sum(won[code])))
        text += _row([ranks.setdefault(tuple(won[code]), place), name, *counts][skip:])
    if won and not call.get("hide_totals"):
        sums = [sum(column) for column in zip(*won.values(), strict=True)]
        label = f"colspan={2 - skip} | Totals ({len(won)} entries)"
        text += _row([label, *(f"{number:g}" for number in (*sums, sum(sums)))], "!")
    return text


def _growth(years: list[tuple[str, str]], sign: str, is_yearly: bool = False) -> Iterator[str]:
    """For each year and population, the change from the one before."""
    numbers = [(number_in(year[:4]), number_in(people)) for year, people in years]
    for (start, old), (end, new) in zip([(None, None), *numbers], numbers, strict=False):
        span = (end - start if start and end else 0) if is_yearly else 1
        if old and new is not None and span >= 1 and new / old >= 0:
            yield fixed(100 * ((new / old) ** (1 / span) - 1), 1 + is_yearly, sign) + "%"
        else:
            yield "—"


def populations(_: str, call: Call) -> str:
    words = [call.get(name) for name in takewhile(call.arguments.__contains__, map(str, count(1)))]
    years = [pair for pair in zip(words[::2], [*words[1::2], ""], strict=False) if any(pair)]
    form = call.get("percentages")
    width = 2 if form in ("off", "monthly") else 3
    names = {"year": "Year", "pop": "Pop.", "percent": "±% p.a." if form == "pagr" else "±%"}
    text = _row([call.get(f"{key}_name") or name for key, name in names.items()][:width], "!")
    for (year, people), change in zip(years, _growth(years, "+", form == "pagr"), strict=True):
        text += _row([year, group_digits(people, call), change][:width])
    source = call.get("source") and f"Source: {call.get('source')}"
    return text + _footer(f"{call.get('footnote')} {source}", width)


def censuses(_: str, call: Call) -> str:
    given = sorted(name for name in call.arguments if name.isdecimal() and len(name) == 4)
    years = [(year, call.get(year)) for year in given if call.get(year)]
    if call.get("estimate"):
        years.append((f"{call.get('estyear')} (est.)", call.get("estimate")))
    text = _row(["Census", "Pop.", "Note", "%±"], "!")
    for (year, people), change in zip(years, _growth(years, ""), strict=True):
        text += _row([year, group_digits(people, call), call.get(f"{year}n"), change])
    return text + _footer(call.get("footnote"), 4)


def _footer(note: str, width: int) -> str:
    return _row([f"colspan={width} | {note}"]) if note.strip() else ""


def _record(call: Call, names: Iterable[str], adjustment: float) -> list[str]:
    """Games played, the named wins, draws, losses and goals, goal difference and points."""
    won, drawn, lost, scored, conceded = (_count(call, name) for name in names)
    points = won * _count(call, "winpoints", 3) + drawn * _count(call, "drawpoints", 1)
    points += lost * _count(call, "losspoints") + adjustment
    counts = (f"{number:g}" for number in (won + drawn + lost, won, drawn, lost, scored, conceded))
    difference = fixed(scored - conceded, 0, "+" * (scored != conceded))
    return [*counts, difference, f"{points:g}".replace("-", "−")]


def team_record(_: str, call: Call) -> str:
    return " || ".join(_record(call, ("w", "d", "l", "gf", "ga"), -_count(call, "dp")))


def standings(_: str, call: Call) -> str:
    """A league of wins, draws and losses, in the order that the call gives its teams."""
    numbered = takewhile(bool, (call.get(f"team{at}") for at in count(1)))
    listed = [code.strip() for code in call.get("team_order").split(",") if code.strip()]
    stems = ("win", "draw", "loss", "gf", "ga")
    teams = listed or list(numbered) or _codes(call, stems)
    outcomes = [call.get(f"result{place}") for place in range(1, len(teams) + 1)]
    names = [
        "Pos",
        call.get("team_header") or "Team",
        "Pld",
        "W",
        "D",
        "L",
        "GF",
        "GA",
        "GD",
        "Pts",
    ]
    outcome_name = {"Q": "Qualification", "P": "Promotion", "R": "Relegation"}
    letters = call.get("res_col_header") or "QR"
    if set(letters) <= set(outcome_name):
        *others, last = (outcome_name[letter] for letter in letters)
        letters = " or ".join(filter(None, [", ".join(others), last])).capitalize()
    text = _row(names + [letters] * any(outcomes), "!")
    for place, (code, outcome) in enumerate(zip(teams, outcomes, strict=True), 1):
        status = ", ".join(filter(str.isalpha, call.get(f"status_{code}")))
        name = (call.get(f"name_{code}") or code) + (status and f" ({status})")
        extra = _count(call, f"adjust_points_{code}") + _count(call, f"startpoints_{code}")
        record = _record(call, (f"{stem}_{code}" for stem in stems), extra)
        ends = [call.get(f"text_{outcome}")] * any(outcomes)
        text += _row([call.get(f"pos_{code}") or place, name, *record, *ends])
    return text
