"""The order of a page's tables, and names that tell them apart."""

import time
from collections import defaultdict
from collections.abc import Sequence

from natkey_dagster.outputs.report.cards import Card

TITLE_LENGTH, ROW_LENGTH = 120, 60


def in_order(cards: Sequence[Card]) -> list[Card]:
    """Today's data tables in the page's order, and then the others, the most edited first.

    A table with more versions than all others together is what the page's history is about, and
    leads even if it was removed.
    """
    versions = sum(card.versions for card in cards)

    def rank(card: Card) -> tuple[bool, bool, int, int]:
        is_minor = not card.keyed.is_current or card.table.kind != "data"
        edits = card.versions if is_minor else 0
        return 2 * card.versions <= versions, is_minor, -edits, card.table.line or 0

    return sorted(cards, key=rank)


def names_of(cards: Sequence[Card]) -> dict[str, str]:
    """By table id. Tables in one place also get their first row, their dates or a number."""
    namesakes = defaultdict(list)
    for card in sorted(cards, key=lambda card: (not card.keyed.is_current, card.table.line or 0)):
        title = card.table.caption or _title_row(card)
        place = " › ".join(filter(None, dict.fromkeys([card.table.section, title])))
        namesakes[place or _first_row(card) or "Table"].append(card)
    names: dict[str, str] = {}
    for name, group in namesakes.items():
        # Removed tables do not lengthen the names of today's.
        details = _details(group) | _details([card for card in group if card.keyed.is_current])
        names |= {id_: f"{name} ({detail})" if detail else name for id_, detail in details.items()}
    return names


def day(seconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


def _details(cards: Sequence[Card]) -> dict[str, str]:
    for describe in (lambda _: "", _first_row, _lifetime):
        details = {card.id: describe(card) for card in cards}
        if len(set(details.values())) == len(cards):
            return details
    return {card.id: f"{number} of {len(cards)}" for number, card in enumerate(cards, 1)}


def _title_row(card: Card) -> str:
    row = card.table.header[0] if card.table.header else []
    return _shortened(row[0], TITLE_LENGTH) if row[1:] and len(set(row)) == 1 else ""


def _first_row(card: Card) -> str:
    row = next(filter(any, [*card.table.header, *card.table.rows]), [])
    return _shortened(", ".join(filter(None, dict.fromkeys(row))), ROW_LENGTH)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]} …"


def _lifetime(card: Card) -> str:
    start = day(card.steps[0].time)
    return f"{start} to {day(card.removed)}" if card.removed else f"since {start}"
