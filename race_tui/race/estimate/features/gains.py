"""How much each answer is expected to help each rival's bound against the leader."""

import numpy as np

from race_tui.race.estimate.features.completions import Completions
from race_tui.race.estimate.features.duel_gains import DuelGains
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import PerLeader
from race_tui.support.arrays import Bools, Floats, Ints

_FAR = 30
"""Where an unbounded cell is taken to end, in ranges of its column. It is then asked first."""
_FEW_MODELS, _MOST_PAIRS = 16, 10_000_000
"""Up to these models, and questions times pairs of them, all leaders are worked out at once."""
_FIRST_QUESTIONS, _ROWS_PER_ANSWER = 2000, 2
"""Only these are in view. Rows with the fewest open cells come first, as they settle soonest."""
_FIRST_CONDITIONS = 40_000
"""The most questions in view at the start, times the classes."""
_MOST_ENTRIES, _FEWEST_RIVALS = 64_000, 8
"""Of questions in view times rivals. Past that, only the heaviest rivals are worked out."""


class Gains:
    """For the questions on rows with open features. Only rows that have changed are redone."""

    def __init__(self, knowledge: Knowledge, completions: Completions) -> None:
        self._knowledge, self._completions = knowledge, completions
        least, most = completions.filling.observed_range
        far = _FAR * np.where(most > least, most - least, 1 + np.abs(most))
        self._far_ends = least - far, most + far
        at, models = knowledge.questions.at[completions.rows], len(knowledge.pool)
        cells = (at < len(knowledge.questions)).sum(axis=1)
        order = np.argsort(cells, kind="stable")
        self._rows, self._ends, at = completions.rows[order], cells[order].cumsum(), at[order]
        self._questions = at[at < len(knowledge.questions)]
        self._line = np.full(len(knowledge.questions) + 1, -1)
        """Per question, its place among those. The spare last line is for other cells."""
        self._line[self._questions] = np.arange(count := len(self._questions))
        self.is_for_all_leaders = models <= _FEW_MODELS and models**2 * count <= _MOST_PAIRS
        shape = count + 1, models, models if self.is_for_all_leaders else 1

        def blank() -> tuple[Floats, Bools]:
            """Lines by rivals by leaders, and which rows by rivals are current."""
            return np.zeros(shape, np.float32), np.zeros((len(order), models), bool)

        self._kept = PerLeader(knowledge.changes, blank, self._forget, self._rows, "gains")

    def _forget(self, kept: tuple[Floats, Bools], leader: int, places: Ints) -> None:
        gains, is_done = kept
        rows = self._rows[places[is_done[places, leader]]]
        gains[self._line[self._knowledge.questions.at[rows]]], is_done[places] = 0, False

    def of(self, leader: int, weights: Floats) -> tuple[Ints, Floats]:
        """The questions in view, and their weighted sums over the rivals."""
        if self.is_for_all_leaders:
            gains = self.for_all_leaders()[..., leader]
        else:
            count = max(_FEWEST_RIVALS, _MOST_ENTRIES // self._ends[self._rows_in_view() - 1])
            weights = weights.copy()
            weights[np.argsort(-weights, kind="stable")[count:]] = 0
            gains = self._current(leader, np.flatnonzero(weights))[..., 0]
        return self._questions[: len(gains)], gains @ weights

    def for_all_leaders(self) -> Floats:
        return self._current(0, np.arange(len(self._knowledge.pool)))

    def _current(self, first: int, rivals: Ints) -> Floats:
        """The gains of the questions in view, brought up to date for these rivals."""
        gains, is_done = self._kept.of(first)
        is_done = is_done[: self._rows_in_view()]
        # First the rivals that are new, on most rows; then all rivals, on the few rows left.
        for some in (rivals[is_done[:, rivals].mean(axis=0) < 0.5], rivals):
            if len(places := np.flatnonzero(~is_done[:, some].all(axis=1))):
                is_done[places, first] = True  # These rows will have gains to forget.
                self._fill(gains, np.append(first, some[some != first]), self._rows[places])
                is_done[places[:, None], some] = True
        return gains[: self._ends[len(is_done) - 1]]

    def _rows_in_view(self) -> int:
        questions = min(_FIRST_QUESTIONS, _FIRST_CONDITIONS // len(self._knowledge.loss.classes))
        first, is_open = self._ends.searchsorted(questions) + 1, self._knowledge.is_open
        return min(int(first + _ROWS_PER_ANSWER * np.count_nonzero(~is_open)), len(self._rows))

    def _fill(self, gains: Floats, lineup: Ints, rows: Ints) -> None:
        knowledge, leaders = self._knowledge, gains.shape[2]
        rows = rows[knowledge.unsettled[rows]]
        boxes = knowledge.boxes.take(rows).within(*self._far_ends)
        for duel in knowledge.duels_on_boxes(lineup, boxes, rows):
            found = DuelGains(duel, knowledge, self._completions)
            gains[self._line[found.questions, None], lineup] = found.of(lineup, leaders)
