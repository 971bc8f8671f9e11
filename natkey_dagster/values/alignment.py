"""Which columns of a family's tables hold the same attribute, by their headers and values."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from natkey_dagster.values.frames import Kind, TypedColumn, kind_of
from natkey_dagster.values.headers import without_asides
from natkey_dagster.values.profiles import subject_of
from natkey_dagster.values.words import figures, general_stems, stems, word_set

MAX_TARGETS = 200
"""A spelling is compared with this many of the commonest attributes."""
MIN_SHARED_VALUES, MIN_SHARED_SHARE, MIN_VARIETY = 2, 0.5, 3
MIN_AGREEMENT = 0.8


class Name(NamedTuple):
    """A header's words, without its unit."""

    group: frozenset[str]
    own: frozenset[str]
    bare: frozenset[str]
    """Without what stands in brackets."""
    repeat: int
    """How many earlier columns of its table have the same."""


class Attribute(NamedTuple):
    """All but `columns` describe its commonest spelling, so that its meaning cannot drift."""

    columns: dict[int, list[TypedColumn]]
    """By table. Several are a date and its year."""
    name: Name
    kind: Kind | None
    is_subject: bool
    evidence: frozenset[Hashable]

    @property
    def is_any_date(self) -> bool:
        """Whether it is headed by no more than "Year" or "Date"."""
        return self.kind == "date" and self.name.own <= general_stems()


def align(tables: Sequence[Sequence[TypedColumn]]) -> list[Attribute]:
    """The attributes, commonest first."""
    attributes: list[Attribute] = []
    for spelling in sorted(_spellings(tables), key=lambda s: (s.is_any_date, -len(s.columns))):
        scores = [(_likeness(spelling, each), each) for each in attributes[:MAX_TARGETS]]
        alike = sorted((pair for pair in scores if pair[0]), key=lambda pair: -pair[0])
        if target := next((each for _, each in alike if _can_merge(spelling, each)), None):
            for table in list(spelling.columns):
                if table not in target.columns or spelling.kind == "date":
                    target.columns.setdefault(table, []).extend(spelling.columns.pop(table))
        if spelling.columns:
            is_subject = spelling.is_subject and not any(each.is_subject for each in attributes)
            attributes.append(spelling._replace(is_subject=is_subject))
    return sorted(attributes, key=lambda attribute: -len(attribute.columns))


def _spellings(tables: Sequence[Sequence[TypedColumn]]) -> list[Attribute]:
    """An attribute for each name. Tables vote on which names are those of subjects."""
    named: dict[Name, dict[int, list[TypedColumn]]] = defaultdict(dict)
    votes: Counter[Name] = Counter()
    subjects: list[list[str]] = []
    for table, columns in enumerate(tables):
        is_text = [column.kind == "text" for column in columns]
        subject = subject_of([column.texts for column in columns], is_text)
        subjects.append([] if subject is None else columns[subject].texts)
        for position, name in enumerate(_names(columns)):
            named[name][table] = [columns[position]]
            votes[name] += 1 if position == subject else -1
    spellings = []
    for name, own in named.items():
        values = [value for (column,) in own.values() for value in column.values]
        kind = None if all(value.is_missing for value in values) else kind_of(values)
        evidence = _evidence(own, subjects, kind)
        spellings.append(Attribute(own, name, kind, votes[name] >= 0, evidence))
    return spellings


def _names(columns: Sequence[TypedColumn]) -> list[Name]:
    names: list[Name] = []
    repeats: Counter[Hashable] = Counter()
    for column in columns:
        *group, own = column.header or ("",)
        bare = stems(without_asides(own))
        has_measure = column.hints.unit or column.hints.scale != 1
        words = stems(" ".join(group)), bare if has_measure else stems(own)
        names.append(Name(*words, bare, repeats[words]))
        repeats[words] += 1
    return names


def _evidence(
    columns: dict[int, list[TypedColumn]], subjects: list[list[str]], kind: Kind | None
) -> frozenset[Hashable]:
    """Texts, unless they are few or answers. A number or date counts only with its subject."""
    if kind != "text":
        return frozenset(
            (subject, value)
            for table, (column,) in columns.items()
            for subject, value in zip(subjects[table], column.values, strict=False)
            if value.number or value.date
        )
    texts = frozenset(
        text.casefold()
        for (column,) in columns.values()
        for text, value in zip(column.texts, column.values, strict=True)
        if not value.is_missing
    )
    is_telling = len(texts) >= MIN_VARIETY and texts.isdisjoint(word_set("answers"))
    return texts if is_telling else frozenset()


def _likeness(one: Attribute, other: Attribute) -> float:
    """Zero unless their roles, headers or values say that they are the same."""
    if one.kind and other.kind and one.kind != other.kind:
        return 0
    by_role = (one.is_any_date and other.kind == "date") or (one.is_subject and other.is_subject)
    if figures(one.name.own | one.name.group) != figures(other.name.own | other.name.group):
        return by_role / 2  # The censuses of 2010 and 2020 are two attributes.
    by_header = _header_likeness(one.name, other.name, one.kind in ("text", "date"))
    shared = len(one.evidence & other.evidence)
    share = shared / (min(len(one.evidence), len(other.evidence)) or 1)
    are_siblings = one.name.group and other.name.group  # These hold like values by design.
    is_shared = shared >= MIN_SHARED_VALUES and share >= MIN_SHARED_SHARE and not are_siblings
    return by_role / 2 + by_header + is_shared * share


def _header_likeness(one: Name, other: Name, may_shorten: bool) -> float:
    """A word more makes another figure ("US Country" beside "US"), but seldom another text."""
    if one.repeat != other.repeat or not one.own or not other.own:
        return 0
    if one.group and other.group and not _are_near(one.group, other.group):
        return 0
    if one.own == other.own:
        return 2
    if one.own == other.bare or one.bare == other.own:
        return 1.5
    is_specific = (one.own & other.own) - general_stems()
    return bool(may_shorten and is_specific and len(one.own ^ other.own) == 1)


def _are_near(one: frozenset[str], other: frozenset[str]) -> bool:
    """As "Peak positions" and "Chart positions" are, and "Men" and "Women" are not."""
    return len(one ^ other) <= 2 * len(one & other)


def _can_merge(one: Attribute, other: Attribute) -> bool:
    """Columns that stand side by side are two attributes, but for a year beside its date, and
    for a few strays among subjects."""
    both = one.columns.keys() & other.columns.keys()
    if one.is_subject and other.is_subject:
        return 2 * len(both) < len(one.columns)
    if not both or not one.is_any_date:
        return not both
    agreements = [
        year.date_precision == "year" and year.date.year == date.date.year
        for table in both
        for year, date in zip(
            one.columns[table][0].values, other.columns[table][0].values, strict=True
        )
        if year.date and date.date
    ]
    return sum(agreements) >= MIN_AGREEMENT * max(len(agreements), 1)
