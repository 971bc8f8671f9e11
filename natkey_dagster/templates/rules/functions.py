"""The functions that a rule can apply to a value: `${1:country}`."""

from collections.abc import Callable

from natkey_dagster.templates.arithmetic import show_number
from natkey_dagster.templates.rules import computed_tables, dates, numbers, units, words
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
    "expression": lambda value, call: show_number(numbers.computed(value)),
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
    "season": dates.season,
    "second_date": dates.show_second_date,
    "share_won": numbers.share_won,
    "ship": words.ship,
    "standings": computed_tables.standings,
    "team_record": computed_tables.team_record,
    "titles": words.titles,
    "uncapitalised": _uncapitalised,
    "unknown": _unknown,
    "unqualified": words.unqualified,
    "upper": lambda value, call: value.upper(),
    "winning_share": numbers.winning_share,
    "years_and_days": dates.years_and_days,
}
