"""The names, places and lists that templates write."""

import re
from functools import cache

from natkey_dagster.resources import read_toml
from natkey_dagster.templates.rules.call import Call, NotRenderedError
from natkey_dagster.templates.rules.numbers import number_in, ordinal

_EARLY_GAMES = re.compile(r"19[0-9]{2}\b")
_ONE_WORD_PARTY = re.compile(r"(\w+) Party")
_SHIP_PARTS = {"": "pni", "1": "c", "2": "n", "3": "ni", "5": "pi", "6": "pn"}
"""For each option, which it shows of prefix, name, and identifier in brackets or alone."""


def olympic(code: str, call: Call) -> str:
    """The team of a code at the Games. ROC was the Republic of China in the last century."""
    if code == "ROC" and any(map(_EARLY_GAMES.match, call.arguments.values())):
        return call.countries.get(code, code)
    return call.countries.get(f"IOC:{code}") or call.countries.get(code, code)


@cache
def _music() -> dict[str, dict[str, str]]:
    sections = read_toml("templates/rules/music.toml").items()
    return {
        section: {key: name for keys, name in names.items() for key in keys.split(", ")}
        for section, names in sections
    }


def chart(code: str, _: Call) -> str:
    """The name of an album chart. A code that is not known stands for itself."""
    return _music()["albums"].get(code, code)


def certifier(region: str, call: Call) -> str:
    body = not call.get("nocert") and _music()["certifiers"].get(region)
    return f"{region} ({body})" if body else region


def language(code: str, _: Call) -> str:
    from babel import Locale

    if (name := Locale("en").languages.get(code.lower().partition("-")[0])) is None:
        raise NotRenderedError
    return str(name)


def unqualified(title: str, _: Call) -> str:
    return title.partition(" (")[0] if "[" not in title else title


def party(title: str, call: Call) -> str:
    """Parties of one word go by that word. Others have short names that only the wiki knows."""
    name = unqualified(title, call)
    return short[1] if (short := _ONE_WORD_PARTY.fullmatch(name)) else name


def ship(prefix: str, call: Call) -> str:
    """Without a prefix, that is the first argument."""
    first = 1 if prefix else 2
    prefix = (prefix.upper() if " " not in prefix else prefix) or call.get("1")
    name, code, option = (call.get(str(first + at)) for at in range(3))
    if option not in _SHIP_PARTS or not name:
        raise NotRenderedError
    parts = {"p": prefix, "n": f"<i>{name}</i>", "i": code and f"({code})", "c": code}
    label = " ".join(parts[part] for part in _SHIP_PARTS[option])
    return f"[[{prefix} {name} {parts['i']}|{label.strip()}]]"


def district(state: str, call: Call) -> str:
    """A seat in the United States' House. A letter asks for a form, and other text is the label."""
    number, label = call.get("2"), call.get("3")
    is_at_large = number in ("AL", "At-large", "at-large")
    title = (
        f"{state}'s {'at-large' if is_at_large else ordinal(number, call)} congressional district"
    )
    if len(label) > 1 or label.isdigit():
        return f"[[{title}|{label}]]"
    if len(state) == 2 or label not in ("", "X"):
        raise NotRenderedError
    return (
        f"[[{title}|{state} {'at-large' if is_at_large else number}]]" if label else f"[[{title}]]"
    )


def titles(_: str, call: Call) -> str:
    """The pages of a hatnote, as in "A, B, and C"."""
    links = []
    for at, written in enumerate(call.unnamed(), 1):
        page, _, label = written.lstrip(":").partition("|")
        links.append(f"[[:{page}|{call.get(f'l{at}') or label or page.replace('#', ' § ')}]]")
    if len(links) > 2:
        links = [", ".join(links[:-1]) + ",", links[-1]]
    return " and ".join(links)


def coordinates(_: str, call: Call) -> str:
    """Either degrees, minutes and seconds before each compass point, or two signed decimals."""
    words = [word for word in call.unnamed() if ":" not in word]
    if call.get("display").lower() in ("t", "title"):
        return ""
    if len(words) == 2:
        sides = zip(words, ("NS", "EW"), strict=True)
        words = [part for word, ends in sides for part in (word.lstrip("-"), ends[word[0] == "-"])]
    if not words or words[-1] not in ("E", "W"):
        raise NotRenderedError
    form = call.get("format")
    if form == "dms" and len(words) == 4:
        places = max(len(word.partition(".")[2]) for word in words)
        words = [
            *_sexagesimal(words[0], places),
            words[1],
            *_sexagesimal(words[2], places),
            words[3],
        ]
    elif form == "dec" and len(words) > 4:
        raise NotRenderedError
    shown, marks = "", iter("°′″")
    for word in words:
        if word in ("N", "S", "E", "W"):
            shown, marks = f"{shown}{word} ", iter("°′″")
        else:
            shown += word + next(marks, "")
    return shown.strip()


def _sexagesimal(written: str, places: int) -> list[str]:
    """Two decimal places give minutes, and more give seconds."""
    if (degrees := number_in(written)) is None:
        raise NotRenderedError
    steps = (places > 0) + (places > 2)
    total = int(degrees * 60**steps + 0.5)
    return [str(total // 60**steps), *(f"{total // 60**at % 60:02}" for at in range(steps)[::-1])]
