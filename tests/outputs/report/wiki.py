"""A second wiki, with the histories and the shapes of table that the report must show well."""

from tests.wikis import LAKES, Edit, lakes, random_edits, wikitable

TOWNS, SINGLES, STARS, NUMBERS, ANGLING, PHONES, NOTES = range(11, 18)
"""Page ids. Page 1 has a random history."""
FOOTNOTE = '"—" denotes releases that did not chart, or that were not released in that country'
CHARTS = ["CAN", "US", "UK", "AUS", "NZ"]


def on_day(day, page_id, text, title):
    """Day 0 is 2026-01-01. The revision's id is the page's, followed by three digits of the day."""
    return Edit(page_id, 1000 * page_id + day, text, title, 24 * day + 12)


def towns(day):
    """Łódź grows every day. All else happens on the days named here."""
    people = {"Łódź": 1000 + day, "Tromso" if day < 3 else "Tromsø": 77, "Cork": 222, "Bath": 94}
    if day == 5:
        people["Łódź"] = 999_999  # Reverted on the next day.
    if day == 6:
        people["Łódź"] = 1004
    if day >= 7:
        people["Tromsø"] = 78
        people["Ghent"] = 265
        del people["Bath"]
    if day == 12:
        return "The table is away for a day."
    header = ["Town", "People", "Coast"] + ["Rank"] * (day >= 9)
    rows = [(f"[[{name}]]", f"{count:,}", "no", 1)[: len(header)] for name, count in people.items()]
    return "== Towns ==\n" + wikitable(header, rows)


def singles():
    rows = [
        f"|-\n| 2016 || {title} || {' || '.join('—' * 5)} || Label: Ace<br>Format: CD"
        for title in ("Lawn Chair", "Just Sayin", "Chills")
    ]
    head = "! rowspan=2 | Year !! rowspan=2 | Title !! colspan=5 | Peak !! rowspan=2 | Details"
    note = f"|-\n| colspan=8 | {FOOTNOTE}"
    return "\n".join(
        ['{| class="wikitable"', head, "|-\n! " + " !! ".join(CHARTS), *rows, note, "|}"]
    )


def stars(day):
    """The table is removed on day 4. A vandal brings it back on day 5, and is reverted."""
    rows = [("Vega", day if day < 4 else "lol"), ("Rigel", 7), ("Deneb", 7), ("Spica", 7)]
    first = wikitable(["Star", "Planets"], rows) if day in (0, 1, 2, 3, 5) else ""
    return first + "== Moons ==\n" + wikitable(["Moon", "Size"], [("Io", 3), ("Titan", 3)])


def numbers(day):
    return wikitable(["Number", "Day"], [(f"N{at}", day if at >= 550 else 0) for at in range(800)])


def angling():
    catches = wikitable(["No.", "Where"], enumerate(LAKES[:8] * 2))
    return f"== Catches ==\n{catches}== Waters ==\n{lakes(9)}== Waters ==\n{towns(0)[12:]}"


def phones():
    rows = [
        ("Maker", "Acme", "Bolt", "Crest", "Dune"),
        ("Released", "3 May 2019", "4 June 2020", "9 July 2021", "1 March 2022"),
        ("Weight", "150 g", "162 g", "171 g", "140 g"),
        ("Price", "$300", "$450", "$520", "$610"),
    ]
    return wikitable(["Model", "Ant", "Bee", "Cat", "Doe"], rows)


def notes(day):
    rows = [("Oak", "and so on " * 60 + f"to day {day}"), ("Elm", "tall"), ("Yew", "old")]
    return wikitable(["Tree", "Note"], rows)


EDITS = [
    *random_edits(seed=1, pages=1, edits=60),
    *(on_day(day, TOWNS, towns(day), "Towns") for day in range(230)),
    on_day(0, SINGLES, singles(), "Singles"),
    *(on_day(day, STARS, stars(day), "Stars") for day in range(7)),
    *(on_day(day, NUMBERS, numbers(day), "Numbers") for day in range(2)),
    on_day(0, ANGLING, angling(), "Angling"),
    on_day(0, PHONES, phones(), "Phones"),
    *(on_day(day, NOTES, notes(day), "Notes") for day in range(2)),
    *(on_day(0, page, lakes(3 + page % 5), f"County {page}") for page in range(20, 60)),
]
