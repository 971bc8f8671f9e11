"""Headers for web-like synthetic tables: from labels, from a corpus, or none that helps."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from natkey_dagster.relations.default.alignment import Column
from natkey_dagster.relations.default.labels import header_key
from natkey_dagster.relations.default.spelling import header_from, made_up_word
from natkey_dagster.relations.graph import Graph

T = TypeVar("T")
G = TypeVar("G")


class WebHeaders:
    def __init__(
        self,
        graph: Graph,
        range_labels: Sequence[Sequence[str]],
        corpus: Sequence[Column],
        votes: Sequence[tuple[str, int]],
        rng: random.Random,
    ) -> None:
        self._rng = rng
        self._labels = graph.relations["labels"].to_list()
        self._range_labels = range_labels
        self._class_labels = graph.classes["labels"].to_list()
        self._voted = grouped(votes)
        self._aligned = grouped((c.header, relation) for c in corpus for relation in c.relations)
        self._of_subjects = grouped((c.header, c.subject_class) for c in corpus if c.is_subject)
        words = [word for column in corpus for word in column.header.split()]
        self._words = words or [made_up_word(rng) for _ in range(100)]
        self._labelled = {header_key(labels[0]) for labels in self._labels}
        self._named = grouped(
            (relation, header_key(name))
            for relation, labels in enumerate(self._labels)
            for name in (labels[0], *range_labels[relation][:2], *self._aligned.get(relation, ()))
        )

    def popularity(self, relation: int) -> int:
        return len(self._aligned.get(relation, ()))

    def label(self, relation: int) -> str:
        return self._labels[relation][0]

    def key(self, relation: int) -> str:
        return header_key(self.label(relation))

    def of_relation(self, relation: int, subject_class: int) -> str:
        rng, labels = self._rng, self._labels[relation]
        words = [*self._class_labels[subject_class][0].split(), *rng.choices(self._words, k=3)]
        return self._from_one_of(
            (8, [header_from(labels[0], words, rng)]),
            (1, [header_from(rng.choice(labels), words, rng)]),
            (min(self.popularity(relation), 6), self._aligned.get(relation)),
            (2, self._voted.get(relation)),
            (3, self._range_labels[relation][:2]),
            (1.5, [made_up_word(rng)]),
        )

    def of_subjects(self, subject_class: int) -> str:
        labels = self._class_labels[subject_class]
        return self._from_one_of(
            (4, [header_from(labels[0], ["name"], self._rng)]),
            (0.5, labels),
            (3, self._of_subjects.get(subject_class)),
            (3, ["Name", "", made_up_word(self._rng)]),
        )

    def unrelated(self) -> str:
        """Perhaps a near miss, as `shoe size` is for `herd size`."""
        rng = self._rng
        near_miss = [rng.choice(self._words), *self.any_label().split()[1:]]
        return rng.choice([" ".join(near_miss), rng.choice(self._words), made_up_word(rng)])

    def any_label(self) -> str:
        return self._rng.choice(self._labels)[0]

    def caption(self, subject_class: int) -> str:
        return f"List of {self._class_labels[subject_class][0]}"

    def doubt(self, header: str, expected: Collection[int]) -> float:
        """How likely a column with this header is to have a relation after all.

        `expected` are the relations of the table's subjects.
        """
        key = header_key(header)
        if key and any(relation in expected for relation in self._named.get(key, ())):
            return 0.9
        return 0.6 if key in self._labelled else 0

    def _from_one_of(self, *sources: tuple[float, Sequence[str] | None]) -> str:
        weights, pools = zip(*((weight, pool) for weight, pool in sources if pool), strict=True)
        return self._rng.choice(self._rng.choices(pools, weights)[0])


def grouped(pairs: Iterable[tuple[T, G]]) -> dict[G, list[T]]:
    """The first items of the pairs, by their second."""
    groups = defaultdict(list)
    for item, group in pairs:
        groups[group].append(item)
    return dict(groups)
