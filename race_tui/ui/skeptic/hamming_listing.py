"""Label vectors in order of merit, with the reason why a criterion keeps or drops each."""

import numpy as np

from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.tree import CredalTree
from race_tui.skeptic.sets.vectors import VectorSet, count_text
from race_tui.support.progress import Progress
from race_tui.support.text_table import fit
from race_tui.ui.skeptic.listing import AnswerListing, vector_counter
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.spans import Line, Span

MOST_VARIED = 14

_LONGEST_PATTERN = 20
_SHORTEST_BAR = 11


class HammingListing(AnswerListing):
    """The kept vectors first, each group by its worst case. Raises TooLargeError past a limit.

    Of many labels outside a tree, only the least certain vary; the rest take their safest value.
    """

    def __init__(self, credal: CredalSet, criterion: Criterion, progress: Progress) -> None:
        super().__init__(credal)
        self.criterion = criterion
        undominated = credal.decide()
        self.kept = credal.decide(criterion, progress)
        pattern = _varied_labels(credal)
        self.varied = [at for at, value in enumerate(pattern) if value == "*"]
        vectors = list(VectorSet(pattern))
        losses = credal.expected_losses(vectors)
        dropped = [vector not in self.kept for vector in vectors]
        order = np.lexsort([*losses.T.round(12), dropped])
        self.vectors: list[str] = [vectors[at] for at in order]
        self.losses = losses[order]
        self._boldest = int(self.losses[:, 0].round(12).argmin())
        self._safest = int(self.losses[:, 1].round(12).argmin())
        self._ends = float(losses.min()), float(losses.max())

        self.count = len(vectors)
        self.title = "Label vectors: expected number of wrong labels"
        if len(self.varied) < len(pattern):
            numbers = " ".join(str(at + 1) for at in self.varied)
            self.title = f"Expected wrong labels, varying labels {numbers}"
        self.subtitle = f"{criterion.heading} keeps {count_text(self.kept.size)}"
        self.counter = [
            *vector_counter(undominated),
            Span(count_text(VectorSet(credal.outer).size), "strong"),
            Span(" if each label is judged alone (outer)"),
        ]
        if len(pattern) <= _LONGEST_PATTERN:
            self.counter.append(Span(f" {credal.outer}", "muted"))

    def header(self, width: int) -> Line:
        vector_width, axis, range_width, _ = self._layout(width)
        heading = f"  {fit('vector', vector_width)}{axis.ticks()}"
        return [Span(heading + fit("range", range_width, right=True), "muted")]

    def line(self, index: int, width: int) -> Line:
        vector_width, axis, range_width, verdict_width = self._layout(width)
        vector, (low, high) = self.vectors[index], self.losses[index]
        kept = vector in self.kept
        verdict, rival = self._verdict(index)
        if len(verdict + rival) <= verdict_width:
            verdict += rival
        return [
            Span("✓ ", "good") if kept else Span("✗ ", "bad"),
            Span(fit(self._digits(vector), vector_width), "strong" if kept else "muted"),
            *axis.bar(low, high, "good" if kept else "muted", dotted=not kept),
            Span(
                fit(f"{low:.2f}–{high:.2f}", range_width, right=True), "plain" if kept else "muted"
            ),
            Span(f" {verdict}", "good" if kept else "muted"),
        ]

    def _layout(self, width: int) -> tuple[int, Axis, int, int]:
        """In a narrow panel the figures give way first, and then the rival's digits."""
        digits = len(self.varied)
        vector_width = max(digits, 7) + 1
        figures = 2 * len(f"{self._ends[1]:.2f}") + 2
        room = width - vector_width - 3
        options = ((figures, 10 + digits), (0, 10 + digits), (0, 10))
        range_width, verdict_width = next(
            (option for option in options if room - sum(option) >= _SHORTEST_BAR), options[-1]
        )
        axis = Axis(*self._ends, room - range_width - verdict_width)
        return vector_width, axis, range_width, verdict_width

    def _digits(self, vector: str) -> str:
        """The part of `vector` in which the listed vectors differ."""
        return "".join(vector[at] for at in self.varied)

    def _verdict(self, index: int) -> tuple[str, str]:
        """A word or two, and then the rival that they refer to, if any."""
        vector = self.vectors[index]
        if vector in self.kept:
            return "kept", ""
        if (better := self.credal.dominator(vector)) is not None:
            return "beaten", f" by {self._digits(better)}"
        return _WHY_DROPPED[self.criterion], ""

    def reason(self, index: int) -> str:
        vector = self.vectors[index]
        name, (low, high) = self._digits(vector), self.losses[index]
        if (better := self.credal.dominator(vector)) is not None:
            beaten = (
                f"whatever the probabilities, {self._digits(better)} gets "
                f"{_small(self.credal.advantage(better, vector))} fewer labels wrong on average."
            )
            if vector in self.kept:
                return f"{name} is kept, since only ranges are compared. Yet {beaten}"
            return f"{name} is out: {beaten}"
        if vector in self.kept:
            return (
                f"{name} is kept. On average it gets {low:.3f} to {high:.3f} labels wrong, and no "
                "other vector does better for all the probabilities that are allowed."
            )
        if self.criterion is Criterion.E_ADMISSIBLE:
            return (
                f"{name} is out: no single vector always beats it, but for any allowed "
                "probabilities some other vector is better."
            )
        case, end, rival = (
            ("best", 0, self._boldest)
            if self.criterion is Criterion.GAMMA_MINIMIN
            else ("worst", 1, self._safest)
        )
        own, lowest = self.losses[[index, rival], end]
        return (
            f"{name} is out: its {case} case is {own:.3f} wrong labels, and that of "
            f"{self._digits(self.vectors[rival])} is lower, at {lowest:.3f}."
        )


_WHY_DROPPED = {
    Criterion.E_ADMISSIBLE: "never best",
    Criterion.GAMMA_MINIMAX: "riskier",
    Criterion.GAMMA_MINIMIN: "less lucky",
}


def _small(value: float) -> str:
    return f"at least {value:.3g}" if value >= 1e-4 else "slightly"


def _varied_labels(credal: CredalSet) -> str:
    if isinstance(credal, CredalTree):
        return "*" * len(credal.labels)
    leaning = abs(credal.marginals.sum(axis=1) - 1)
    decided = [value != "*" for value in credal.outer]
    varied = set(np.lexsort([leaning, decided])[:MOST_VARIED].tolist())
    likelier = next(iter(credal.decide(Criterion.GAMMA_MINIMAX)))
    return "".join("*" if at in varied else value for at, value in enumerate(likelier))
