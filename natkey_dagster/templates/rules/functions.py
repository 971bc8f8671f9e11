"""The functions that a rule can apply to a value: `${1:country}`."""

from collections.abc import Callable

from natkey_dagster.templates.rules import arithmetic, computed_tables, dates, numbers, units, words
from natkey_dagster.templates.rules.call import Call, NotRenderedError


def _pairs(_: str, call: Call) -> str:
    """A row for each two unnamed arguments, a label and a number."""
    given = [call.get(str(at)) for at in range(1, len(call.arguments) + 1)]
    pairs = zip(given[::2], given[1::2], strict=False)
    return "".join(f"\n|-\n| {a}\n| {numbers.group_digits(b, call)}" for a, b in pairs if a or b)


def _uncapitalised(name: str, _: Call) -> str:
    """Rules match names in any case, but {{NA}} is not {{na}}."""
    if name.isupper():
        raise NotRenderedError
    return ""


def _unknown(_value: str, _: Call) -> str:
    raise NotRenderedError


def _switch(value: str, call: Call) -> str:
    """The branch for the value. Cases without a branch fall through; the last is the default."""
    found, default = False, ""
    for position, argument in call.arguments.items():
        case, equals, branch = map(str.strip, argument.partition("="))
        if position in ("0", "1"):
            continue
        found = found or case == value
        if equals and found:
            return branch
        if not equals or case == "#default":
            default = branch if equals else case
    return default


FUNCTIONS: dict[str, Callable[[str, Call], str]] = {
    "age": dates.years_between,
    "censuses": computed_tables.censuses,
    "certifier": words.certifier,
    "change": numbers.change,
    "chart": words.chart,
    "convert": units.convert,
    "coordinates": words.coordinates,
    "country": lambda value, call: call.countries.get(value, value),
    "date": dates.show_date,
    "days": dates.days_between,
    "district": words.district,
    "duration": numbers.duration,
    "equal": lambda value, call: call.get("3" if value == call.get("2") else "4"),
    "expression": lambda value, call: arithmetic.evaluate(value),
    "games_played": numbers.games_played,
    "goal_difference": numbers.goal_difference,
    "hide": lambda value, call: "",
    "join": lambda value, call: value.join(call.unnamed()),
    "language": words.language,
    "lower": lambda value, call: value.lower(),
    "measured": numbers.measured,
    "medals": computed_tables.medals,
    "month": dates.month_name,
    "number": numbers.group_digits,
    "olympic": words.olympic,
    "ordinal": numbers.ordinal,
    "pairs": _pairs,
    "party": words.party,
    "percentage": numbers.percentage,
    "populations": computed_tables.populations,
    "restyled": dates.restyled,
    "round": numbers.rounded,
    "second_date": dates.show_second_date,
    "share_won": numbers.share_won,
    "ship": words.ship,
    "standings": computed_tables.standings,
    "switch": _switch,
    "team_record": computed_tables.team_record,
    "titles": words.titles,
    "uncapitalised": _uncapitalised,
    "unknown": _unknown,
    "unqualified": words.unqualified,
    "upper": lambda value, call: value.upper(),
    "winning_share": numbers.winning_share,
    "years_and_days": dates.years_and_days,
}
