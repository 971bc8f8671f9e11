"""Made-up columns: names, codes, periods, measurements and categories."""

from datetime import date, timedelta
from itertools import product
from random import Random
from typing import NamedTuple

from natkey_dagster.tables.table import Markup

THINGS = (
    "customer product order user account store city country company station school device item "
    "employee patient site supplier region team vehicle species branch plant district student "
    "course event member project document invoice book author room service person club game"
)
QUANTITIES = (
    "amount price cost value total weight height length area volume rate score balance profit "
    "distance speed duration pressure depth count share mean energy output ratio density lat lon"
)
CATEGORIES = "type status category group class sector grade colour source level"
ADDRESSES = (
    ("email", "{}{}@example.com"),
    ("contact", "{}.{}@mail.test"),
    ("url", "https://example.com/{}/{}"),
    ("login", "{}_{}"),
    ("serial", "{1:08X}"),
)


class Column(NamedTuple):
    name: str
    values: list[str]
    markup: Markup | None = None


class ColumnMaker(Random):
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
        return int(5 * 40 ** self.random())

    def names(self, count: int) -> list[str]:
        words = self.randint(1, 3)
        return [" ".join(self.word() for _ in range(self.randint(1, words))) for _ in range(count)]

    def identifiers(self, count: int) -> list[Column]:
        """A name, a code, or both."""
        thing = self.pick(THINGS)
        name = Column(self.choice([thing, thing, "name", f"{thing} name"]), self.names(count))
        code = self.code(count, thing)
        if self.random() < 0.3:
            code = code._replace(name=code.name.split()[-1])
        return self.sample([name, code], self.randint(1, 2))

    def code(self, count: int, thing: str = "") -> Column:
        thing, first = thing or self.pick(THINGS), self.choice([1, 1, 1, 100, 1000, 100_000])
        if self.random() < 0.15:
            letters = self.sample(list(product("ABCDEGKLMNPRSTU", repeat=3)), count)
            return Column(f"{thing} code", list(map("".join, letters)))
        numbers = self.sample(range(first, first + count * self.choice([1, 1, 9])), count)
        if self.random() < 0.8:
            numbers.sort()
        pattern = self.choice([*["{}"] * 5, thing[:2].upper() + "-{:04}", thing[0].upper() + "{}"])
        return Column(f"{thing} id", list(map(pattern.format, numbers)))

    def addresses(self, count: int) -> Column:
        """Texts that are given out once each."""
        name, pattern = self.choice(ADDRESSES)
        texts = (pattern.format(self.word().lower(), self.randrange(10**8)) for _ in range(count))
        return Column(name, list(texts))

    def references(self, rows: int) -> Column:
        """The codes of things in another table."""
        name, codes = self.code(max(3, int(rows * self.uniform(0.3, 1.6))))[:2]
        is_once = len(codes) >= rows and rows < 12 and self.random() < 0.6
        values = self.sample(codes, rows) if is_once else self.choices(codes, k=rows)
        return Column(name if self.random() < 0.85 else name.split()[0], values)

    def dates(self, rows: int) -> Column:
        """When something happened to each row."""
        first, pattern = (
            date(self.randint(1950, 2020), 1, 1),
            self.choice(["%F", "%F", "%Y", "%d %b"]),
        )
        days = (first + timedelta(self.randrange(5_000)) for _ in range(rows))
        name = self.pick("date created updated start opened joined since")
        return Column(name, [f"{day:{pattern}}" for day in days])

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
        """What names the rows usually comes first, and together."""
        if (draw := self.random()) < 0.2:
            return self.sample(names + others, len(names + others))
        place = 0 if draw < 0.75 else self.randint(1, len(others))
        return [*others[:place], *names, *others[place:]]

    def header(self, columns: list[Column]) -> list[str]:
        styles = [
            (str.lower, "_"),
            (str.title, " "),
            (str.upper, "_"),
            (str.title, "_"),
            (str.title, ""),
        ]
        case, space = self.choice(styles)
        return [case(column.name).replace(" ", space) for column in columns]
