"""Made-up tables like those of databases and spreadsheets, whose keys are known by construction.

The labelled Wikipedia tables are short and nearly all start with their key. These show the model
what those lack: measurements that are unique by chance, long tables of things over time, a name
and a code that serve equally well, and pictures whose alternative text reads like a name.
"""

from collections.abc import Callable
from datetime import date, timedelta
from itertools import product
from random import Random
from typing import NamedTuple

from natkey_dagster.keys.examples import EXPORTS
from natkey_dagster.keys.features import Subject
from natkey_dagster.keys.labels import Label
from natkey_dagster.tables.table import Markup, Table

THINGS = (
    "customer product order user account store city country company station school device item "
    "employee patient site supplier region team vehicle species branch plant district"
)
QUANTITIES = (
    "amount price cost value total weight height length area volume rate score balance profit "
    "distance speed duration pressure depth count share mean energy output ratio density lat lon"
)
CATEGORIES = "type status category group class sector grade colour source level"


class Column(NamedTuple):
    name: str
    values: list[str]
    markup: Markup | None = None


class Design(NamedTuple):
    """A table's columns and its keys."""

    columns: list[Column]
    keys: list[tuple[Column, ...]]


def made_up_exports(count: int = 400) -> list[Label]:
    shapes = (_register, _panel, _observations, _panel, _series, _register, _panel, _gallery)
    return [_label(number, shapes[number % len(shapes)]) for number in range(count)]


def _label(number: int, shape: Callable[["_Maker"], Design]) -> Label:
    """A key is global if it has a name in it."""
    make = _Maker(number)
    columns, keys = shape(make)
    rows = [list(row) for row in zip(*(column.values for column in columns), strict=True)]
    markup = [column.markup for column in columns]
    table = Table(rows, [make.header(columns)], [markup] * len(rows) if any(markup) else None)
    table.id = f"{EXPORTS}/{number}"
    named = [key for key in keys if any(each.values[0][1:2].islower() for each in key)]
    global_keys, local_keys = (
        [list(map(columns.index, key)) for key in keys if (key in named) == is_global]
        for is_global in (True, False)
    )
    return Label(table.id, EXPORTS, "", Subject.of(table), global_keys, local_keys)


def _register(make: "_Maker") -> Design:
    """A row for each thing."""
    rows = make.rows()
    names = make.identifiers(rows)
    others = make.measurements(rows) + make.categories(rows)
    return Design(make.arranged(names, others), [(each,) for each in names])


def _series(make: "_Maker") -> Design:
    """A row for each period."""
    rows = make.rows()
    periods = make.periods(rows)
    return Design(make.arranged([periods], make.measurements(rows)), [(periods,)])


def _observations(make: "_Maker") -> Design:
    """Rows that nothing names."""
    rows = make.rows()
    return Design(make.measurements(rows) + make.measurements(rows) + make.categories(rows), [])


def _panel(make: "_Maker") -> Design:
    """A row for all or some combinations of a thing and one or two other dimensions."""
    things, share = make.randint(3, 20), make.choice([1, 1, 1, 0.9, 0.6, 0.3])
    steps = int(make.randint(3, 12) / share)
    other = make.periods(steps) if make.random() < 0.7 else make.identifiers(steps)[0]
    dimensions = [make.identifiers(things), [other]]
    if has_third := make.random() < 0.2:
        dimensions = [dimensions[0][:1], [other], make.identifiers(make.randint(2, 4))[:1]]
    if make.random() < 0.3:
        dimensions.reverse()
    cells = list(product(*(range(len(each[0].values)) for each in dimensions)))
    cells = [cells[at] for at in sorted(make.sample(range(len(cells)), int(share * len(cells))))]

    def spread(axis: int, columns: list[Column]) -> list[Column]:
        return [Column(name, [values[cell[axis]] for cell in cells]) for name, values, _ in columns]

    first, *later = (spread(axis, columns) for axis, columns in enumerate(dimensions))
    traits = [] if has_third else spread(0, make.categories(len(dimensions[0][0].values)))
    names = [*first, *traits, *(column for columns in later for column in columns)]
    return Design(make.arranged(names, make.measurements(len(cells))), list(product(first, *later)))


def _gallery(make: "_Maker") -> Design:
    """Things beside their pictures."""
    names = Column(make.pick(THINGS), make.names(rows := make.randint(4, 20)))
    names = names._replace(markup=make.choice([None, Markup(links=("page",))]))
    wording = make.choice(["{0}", "{0} {1}", "{1} {0}", "{1} of {0}"])
    texts = [wording.format(name, make.word()) for name in names.values]
    pictures = Column(make.word(), texts, Markup(images=1))
    return Design([*make.sample([pictures, names], 2), *make.measurements(rows)], [(names,)])


class _Maker(Random):
    """Draws the parts of one table."""

    def pick(self, words: str) -> str:
        """A quarter of the headers are in no known language."""
        return self.choice(words.split()) if self.random() < 0.75 else self.word().lower()

    def word(self) -> str:
        syllables = range(self.randint(2, 4))
        return "".join(
            self.choice("bdfgklmnprstv") + self.choice("aeiou") for _ in syllables
        ).title()

    def rows(self) -> int:
        return int(10 * 20 ** self.random())

    def names(self, count: int) -> list[str]:
        words = self.randint(1, 3)
        return [" ".join(self.word() for _ in range(self.randint(1, words))) for _ in range(count)]

    def identifiers(self, count: int) -> list[Column]:
        """A name, a code, or both."""
        thing, first = self.pick(THINGS), self.choice([1, 1, 100, 1000, 100_000])
        name = Column(self.choice([thing, thing, "name", f"{thing} name"]), self.names(count))
        numbers = sorted(self.sample(range(first, first + count * self.choice([1, 1, 9])), count))
        pattern = self.choice(["{}", "{}", thing[:2].upper() + "-{:04}", thing[0].upper() + "{}"])
        code = Column(self.choice(["id", f"{thing} id"]), list(map(pattern.format, numbers)))
        if self.random() < 0.3:
            letters = self.sample(list(product("ABCDEGKLMNPRSTU", repeat=3)), count)
            code = Column(self.choice(["code", f"{thing} code"]), list(map("".join, letters)))
        return self.sample([name, code], self.randint(1, 2))

    def periods(self, count: int) -> Column:
        year = self.randint(1990, 2024)
        if self.random() < 0.5:
            return Column("year", [str(year - count + step) for step in range(count)])
        days, pattern = self.choice([(1, "%F"), (7, "%m/%d/%Y"), (31, "%Y-%m"), (1, "%F %T")])
        dates = (date(year, 1, 1) + timedelta(days * step) for step in range(count))
        return Column(self.pick("date date time period"), [f"{each:{pattern}}" for each in dates])

    def measurements(self, rows: int) -> list[Column]:
        def measured() -> list[str]:
            size, spread = self.uniform(1, 12), self.uniform(0.1, 1.5)
            pattern = self.choice([".0f", ".0f", ",.0f", ".1f", ".2f", ".2f", ".4f", ".6f"])
            return [f"{self.lognormvariate(size, spread):{pattern}}" for _ in range(rows)]

        return [Column(self.pick(QUANTITIES), measured()) for _ in range(self.randint(1, 4))]

    def categories(self, rows: int) -> list[Column]:
        return [
            Column(self.pick(CATEGORIES), self.choices(self.names(self.randint(1, 3)), k=rows))
            for _ in range(self.randint(0, 2))
        ]

    def arranged(self, names: list[Column], others: list[Column]) -> list[Column]:
        """What names the rows usually comes first."""
        place = 0 if self.random() < 0.6 else self.randint(1, len(others))
        return [*others[:place], *names, *others[place:]]

    def header(self, columns: list[Column]) -> list[str]:
        case, space = self.choice([(str.lower, "_"), (str.title, " "), (str.upper, "_")])
        return [case(column.name).replace(" ", space) for column in columns]
