"""Parts of another page: those between <section> tags (#lst, #lstx), or under a heading (#lsth)."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from natkey_dagster.templates.failures import LIMIT, MISSING, CallError
from natkey_dagster.templates.frames import Arguments, Frame, Function
from natkey_dagster.templates.parsing import parse_template
from natkey_dagster.templates.tags import GAP, MARKER, SECTION, content_of, mark_tags

_LABEL = re.compile(r"""\s(begin|end)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s/>]++))""", re.I)
_HEADING = re.compile(rf"^(={{1,6}})([^\n=][^\n]*?)\1[ \t{GAP}]*+$", re.M)


def _transcluded(select: Callable[[str, Arguments], str], given: Arguments) -> str:
    written = given.context.namespaces.title(given.first)
    title, text = given.context.follow(written) if written else (None, None)
    if title is None or text is None:
        raise CallError(f"{MISSING} {given.first}")
    if given.frame.is_within(title):
        raise CallError(LIMIT)
    given.context.spend(len(text))
    tree = parse_template(select(mark_tags(text, is_transcluded=True), given))
    return given.expand(tree, Frame(given.expand, title, given.frame))


def _stretches(text: str, first: str, last: str) -> Iterator[tuple[bool, str]]:
    """The text in pieces, and whether each lies between `first`'s start and `last`'s end."""
    is_inside, done = False, 0
    for found in MARKER.finditer(text):
        for side, *label in _LABEL.findall(content_of(found)) if found[1] == SECTION else ():
            if (side.lower(), "".join(label)) == (("end", last) if is_inside else ("begin", first)):
                yield is_inside, text[done : found.start()]
                is_inside, done = not is_inside, found.end()
    yield is_inside, text[done:]


def _labelled(text: str, given: Arguments) -> str:
    pieces = _stretches(text, given.at(1), given.at(2) or given.at(1))
    return "".join([piece for is_inside, piece in pieces if is_inside])


def _all_but_labelled(text: str, given: Arguments) -> str:
    pieces = _stretches(text, given.at(1), given.at(3) or given.at(1))
    return "".join([given.at(2) if is_inside else piece for is_inside, piece in pieces])


def _under_heading(text: str, given: Arguments) -> str:
    """Up to the next heading of its rank, or the one that is named. Without a name, the lead."""
    first, last = given.at(1).lower(), given.at(2).lower()
    start, rank = (None, 0) if first else (0, 6)
    for heading in _HEADING.finditer(text):
        name = heading[2].strip().lower()
        if start is None and name == first:
            start, rank = heading.end(), len(heading[1])
        elif start is not None and (name == last if last else len(heading[1]) <= rank):
            return text[start : heading.start()].strip()
    return "" if start is None else text[start:].strip()


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(["#lst", "#section"], partial(_transcluded, _labelled)),
    **dict.fromkeys(["#lstx", "#section-x"], partial(_transcluded, _all_but_labelled)),
    **dict.fromkeys(["#lsth", "#section-h"], partial(_transcluded, _under_heading)),
}
