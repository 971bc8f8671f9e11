"""Durations written in several parts, as seconds."""

import re

from natkey_dagster.values.units import round_off
from natkey_dagster.values.value import Form, Reading, Value

_COLONS = re.compile(r"\+? ?(?:(\d{1,3}):(?=[0-5]\d:))?(\d{1,3}):([0-5]\d)(?:[.,](\d{1,3}))?")
_LETTERS = re.compile(
    r"\+? ?(?:(\d{1,3}) ?(?:h|hrs?|hours?) ?)?(?:(\d\d?) ?(?:['′’]|m|mins?|minutes?|分) ?)?"
    r"(?:([0-5]?\d)(?:[.,](\d{1,3}))? ?([\"″”]|''|s|secs?|seconds?|秒))?"
)


def read_duration(text: str) -> Reading | None:
    if match := _COLONS.fullmatch(text):
        hours, minutes, seconds, fraction = match.groups()
        is_round = not hours and int(seconds) % 5 == 0
        form = Form.SHORT_TIME if len(hours or minutes) == 1 and not is_round else Form.CLOCK_TIME
        form = Form.LAP_TIME if fraction or text.startswith("+") else form
    elif match := _LETTERS.fullmatch(text):
        hours, minutes, seconds, fraction, mark = match.groups()
        # Without hours or a plus, 5' 11" may be a height.
        is_clear = hours or text.startswith("+") or (mark or "").isalpha()
        if not is_clear or not (
            (minutes and (hours or seconds)) or (text.startswith("+") and seconds)
        ):
            return None
        form = Form.QUANTITY
    else:
        return None
    total = (
        3600 * int(hours or 0) + 60 * int(minutes or 0) + float(f"{seconds or 0}.{fraction or 0}")
    )
    return Reading(form, Value(round_off(total), "s"))
