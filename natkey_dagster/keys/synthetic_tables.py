"""Made-up tables like those of databases and spreadsheets, whose keys are known by construction.

The labelled Wikipedia tables are short and nearly all start with their key. These show the model
what those lack: measurements that are unique by chance, long tables of things over time, tables
that link things, a name and a code that serve equally well, and pictures whose alternative text
reads like a name.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from natkey_dagster.keys.examples import EXPORTS
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.labels import Label
from natkey_dagster.keys.synthetic_columns import QUANTITIES, THINGS, Column, ColumnMaker
from natkey_dagster.tables.table import Markup, Table

NAME_PARTS = (
    "first name,last name",
    "first name,last name",
    "given name,family name",
    "name,surname",
)


class Design(NamedTuple):
    """A table's columns and its keys."""

    columns: list[Column]
    keys: list[tuple[Column, ...]]


Shape = Callable[[ColumnMaker], Design]


def made_up_exports(count: int = 1_200) -> list[Label]:
    shapes: list[Shape] = [*[_register, _panel, _links] * 3, _links, _accounts, _people]
    shapes += [_observations, _series, _gallery, _lines]
    return [_label(number, shapes[number % len(shapes)]) for number in range(count)]


def _label(number: int, shape: Shape) -> Label:
    """A key is global if it has a name in it."""
    make = ColumnMaker(number)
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
    return Label(table.id, EXPORTS, "", PredictionTarget.of(table), global_keys, local_keys)


def _register(make: ColumnMaker) -> Design:
    """A row for each thing."""
    rows = make.rows()
    names = make.identifiers(rows)
    others = make.measurements(rows) + make.categories(rows)
    others += [make.references(rows) for _ in range(make.choice([0, 0, 1, 2]))]
    others += [make.dates(rows)] * (make.random() < 0.3)
    make.shuffle(others)
    return Design(make.arranged(names, others), [(each,) for each in names])


def _accounts(make: ColumnMaker) -> Design:
    """A row for each of many things, with several codes, and names that some of them share."""
    rows = make.randint(20, 300)
    codes = [make.code(rows), make.addresses(rows)]
    names = Column(make.pick("name name title owner"), make.choices(make.names(rows // 2), k=rows))
    columns = [*codes, names, *make.categories(rows), *make.measurements(rows)[:2]]
    return Design(make.sample(columns, len(columns)), [(each,) for each in codes])


def _people(make: ColumnMaker) -> Design:
    """A name in two parts, though in a short list either may be unique."""
    rows = make.rows()
    headers = make.choice(NAME_PARTS).split(",")
    pools = [[make.word() for _ in range(rows * make.randint(1, 30))] for _ in headers]
    parts = [
        Column(name, make.choices(pool, k=rows)) for name, pool in zip(headers, pools, strict=True)
    ]
    make.shuffle(parts)
    codes = [make.code(rows)] * (make.random() < 0.3)
    others = make.measurements(rows) + make.categories(rows)
    return Design(make.arranged(codes + parts, others), [tuple(parts), *zip(codes)])


def _links(make: ColumnMaker) -> Design:
    """A row for each pairing of things of other tables. Often one side is unique by chance."""
    rows = make.choice([make.randint(4, 9), make.randint(5, 20), make.rows()])
    sides = [make.references(rows) for _ in range(make.choice([2, 2, 2, 2, 2, 3]))]
    pairs = list(dict.fromkeys(zip(*(side.values for side in sides), strict=True)))
    if make.random() < 0.6:
        pairs.sort(key=lambda pair: (len(pair[0]), pair[0]))
    sides = [Column(side.name, [pair[at] for pair in pairs]) for at, side in enumerate(sides)]
    others = [*make.measurements(len(pairs)), *make.categories(len(pairs)), make.dates(len(pairs))]
    others.append(Column(make.pick(QUANTITIES), [str(make.randint(1, 12)) for _ in pairs]))
    others = make.sample(others, min(make.randint(0, 3), len(others)))
    return Design([*sides, *others], [tuple(sides)])


def _lines(make: ColumnMaker) -> Design:
    """The numbered parts of things, such as the lines of invoices."""
    wholes = make.code(make.randint(3, 50))
    parts = [(whole, part) for whole in wholes.values for part in range(make.randint(1, 5))]
    whole = Column(wholes.name, [whole for whole, _ in parts])
    name = make.pick("line item step part position sequence") + make.choice(["", " no", " number"])
    part = Column(name, [str(part + 1) for _, part in parts])
    others = [*make.measurements(len(parts)), *make.categories(len(parts))]
    others += [make.references(len(parts))] * (make.random() < 0.6)
    return Design(make.arranged([whole, part], others), [(whole, part)])


def _series(make: ColumnMaker) -> Design:
    """A row for each period."""
    rows = make.rows()
    periods = make.periods(rows)
    return Design(make.arranged([periods], make.measurements(rows)), [(periods,)])


def _observations(make: ColumnMaker) -> Design:
    """Rows that nothing names."""
    rows = make.rows()
    return Design(make.measurements(rows) + make.measurements(rows) + make.categories(rows), [])


def _panel(make: ColumnMaker) -> Design:
    """A row for all or some combinations of a thing and one or two other dimensions."""
    things, share = make.randint(3, 20), make.choice([1, 1, 1, 0.9, 0.6, 0.3])
    steps = int(make.randint(3, 12) / share)
    other = make.periods(steps) if make.random() < 0.7 else make.identifiers(steps)[0]
    dimensions = [make.identifiers(things), [other]]
    if has_third := make.random() < 0.3:
        dimensions.insert(make.randint(1, 2), make.identifiers(make.randint(2, 4)))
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


def _gallery(make: ColumnMaker) -> Design:
    """Things beside their pictures."""
    names = Column(make.pick(THINGS), make.names(rows := make.randint(4, 20)))
    names = names._replace(markup=make.choice([None, Markup(links=("page",))]))
    wording = make.choice(["{0}", "{0} {1}", "{1} {0}", "{1} of {0}"])
    texts = [wording.format(name, make.word()) for name in names.values]
    pictures = Column(make.word(), texts, Markup(images=1))
    return Design([*make.sample([pictures, names], 2), *make.measurements(rows)], [(names,)])
