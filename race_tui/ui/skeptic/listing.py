"""The answers that a loss keeps, as lines for the screen. They are made on the engine thread."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache

import numpy as np

from race_tui.skeptic.io.words import places_text
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.skeptic.sets.ranking import places
from race_tui.skeptic.sets.vectors import VectorSet, count_text
from race_tui.support.progress import Progress
from race_tui.support.text import listed
from race_tui.support.text_table import fit, width_of
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.spans import Line, Span


def without_prefix(names: Sequence[str]) -> list[str]:
    """The names less a start that they share, such as `label:`."""
    found = re.match(r"[^:_.]*[:_.]", names[0])
    if found and all(name.startswith(found[0]) for name in names):
        short = [name[found.end() :].strip() for name in names]
        if all(name and not name.isdecimal() for name in short):
            return short
    return list(names)


def vector_counter(maximal: VectorSet) -> list[Span]:
    share = f"{count_text(maximal.size)} of {count_text(2 ** len(maximal.partial))}"
    return [Span(share, "strong"), Span(" vectors (exact)   ")]


class AnswerListing(ABC):
    """One credal set's answers under one loss: `count` lines, and the words that go round them."""

    count: int
    title: str
    subtitle: str
    counter: list[Span]
    """How many answers are undominated."""
    notes: Sequence[str] = ()
    """An extra column for the label list: its heading, and then a cell for each label."""

    def __init__(self, credal: CredalSet) -> None:
        self.credal, self.names = credal, without_prefix(credal.labels)

    @abstractmethod
    def header(self, width: int) -> Line: ...

    @abstractmethod
    def line(self, index: int, width: int) -> Line: ...

    @abstractmethod
    def reason(self, index: int) -> str:
        """A sentence or two about one line."""

    def about_label(self, label: int) -> str:
        """The rest of a sentence that starts with the label's name."""
        return on_its_own(self.credal.outer[label])


def on_its_own(value: str) -> str:
    if value == "*":
        return " is undecided: its probability may lie on either side of one half."
    return f" is {value}: all of its range lies {'above' if value == '1' else 'below'} one half."


class F1Listing(AnswerListing):
    """The maximal vectors under F1. Raises TooLargeError past the limit."""

    title = "Label vectors: expected F1, higher is better"

    def __init__(self, credal: CredalSet, progress: Progress) -> None:
        super().__init__(credal)
        kept = credal.maximal_f1(progress)
        self._partial = kept.partial
        self._vectors = sorted(kept, key=lambda vector: vector.count("1"))
        self._range = cache(credal.expected_f1)
        self.count, self.notes = kept.size, ["F1", *kept.partial]
        self.subtitle = f"maximality keeps {kept.size:,}"
        self.counter = [*vector_counter(kept), Span(f"they agree on {kept.partial}", "muted")]

    def header(self, width: int) -> Line:
        vector_width, axis = self._layout(width)
        return [Span(f"  {fit('vector', vector_width)}{axis.ticks()}{'range':>10}", "muted")]

    def line(self, index: int, width: int) -> Line:
        vector_width, axis = self._layout(width)
        low, high = self._range(self._vectors[index])
        return [
            Span("✓ ", "good"),
            Span(fit(self._vectors[index], vector_width), "strong"),
            *axis.bar(low, high, "good"),
            Span(f" {low:.2f}–{high:.2f}"),
        ]

    def reason(self, index: int) -> str:
        vector = self._vectors[index]
        ones = [name for name, value in zip(self.names, vector, strict=True) if value == "1"]
        low, high = self._range(vector)
        return (
            f"{vector} ({listed(ones, 4) or 'no label'}) is kept. Its expected F1 is {low:.3f} "
            f"to {high:.3f}, and no other vector always scores higher."
        )

    def about_label(self, label: int) -> str:
        share = {"1": "all", "0": "none", "*": "only some"}[self._partial[label]]
        return f" is in {share} of the vectors that F1 keeps."

    def _layout(self, width: int) -> tuple[int, Axis]:
        vector_width = max(len(self.names), 7) + 1
        return vector_width, Axis(0, 1, width - vector_width - 12)


class OrderListing(AnswerListing):
    """The labels by the places that they may take, for when the rankings are too many to list."""

    title = "Labels: the places that they may take"
    subtitle = "too many rankings to list"

    def __init__(self, credal: CredalSet) -> None:
        super().__init__(credal)
        self._places = places(credal.order)
        self._by_place = np.argsort(self._places.sum(axis=1), kind="stable")
        self._longest = max(map(width_of, ["label", *self.names]))
        self.count = labels = len(self.names)
        self.notes = ["place", *(places_text(*ends) for ends in self._places.tolist())]
        self.counter = [
            Span(f"{credal.order.sum():,} of {labels * (labels - 1) // 2:,}", "strong"),
            Span(" pairs of labels are ordered"),
        ]

    def header(self, width: int) -> Line:
        name_width, axis = self._layout(width)
        return [Span(fit("label", name_width) + axis.ticks(whole=True), "muted")]

    def line(self, index: int, width: int) -> Line:
        label = self._by_place[index]
        first, last = self._places[label]
        name_width, axis = self._layout(width)
        return [Span(fit(self.names[label], name_width - 1) + " "), *axis.bar(first, last, "good")]

    def reason(self, index: int) -> str:
        label = int(self._by_place[index])
        return self.names[label] + self.about_label(label)

    def about_label(self, label: int) -> str:
        order = self.credal.order
        sides = [
            f"{side} than {listed((self.names[at] for at in np.flatnonzero(others)), 3)}"
            for side, others in (("likelier", order[label]), ("less likely", order[:, label]))
            if others.any()
        ]
        return f" is always {', and '.join(sides)}." if sides else " may take any place."

    def _layout(self, width: int) -> tuple[int, Axis]:
        name_width = min(self._longest + 1, width // 3)
        return name_width, Axis(1, len(self.names), width - name_width - 1)


class RankingListing(OrderListing):
    """The maximal rankings. Raises TooLargeError if they are too many to compare."""

    title = "Rankings, likeliest label first"

    def __init__(self, credal: CredalSet, progress: Progress) -> None:
        super().__init__(credal)
        numbers = {name: at for at, name in enumerate(credal.labels)}
        self._rankings = [
            [*map(numbers.__getitem__, each)] for each in credal.maximal_rankings(progress)
        ]
        self.count = len(self._rankings)
        self.subtitle = f"maximality keeps {self.count:,}"
        noun = "ranking" if self.count == 1 else "rankings"
        self.counter[:0] = Span(f"{self.count:,}", "strong"), Span(f" {noun} (exact)   ")

    def header(self, width: int) -> Line:
        return [Span("  ranking" if self._names_fit(width) else "  by label number", "muted")]

    def line(self, index: int, width: int) -> Line:
        fits = self._names_fit(width)
        words = (self.names[at] if fits else str(at + 1) for at in self._rankings[index])
        return [Span("✓ ", "good"), Span(fit(" > ".join(words), width - 2))]

    def reason(self, index: int) -> str:
        names = " > ".join(self.names[at] for at in self._rankings[index])
        return f"No other ranking is always better than {names}."

    def _names_fit(self, width: int) -> bool:
        return width_of(" > ".join(self.names)) <= width - 2
