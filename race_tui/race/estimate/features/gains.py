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
_FIRST_ENTRIES = 200_000
"""Of questions times models. On a larger table, only the first questions are worked out."""
_QUESTIONS_PER_ANSWER = 3
"""How many more of them each answer brings in."""
_FEWEST_RIVALS = 24
"""On a large table only the heaviest rivals are worked out, but at least this many."""


class Gains:
    """For the questions on rows with open features. Only rows that have changed are redone."""

    def __init__(self, knowledge: Knowledge, completions: Completions) -> None:
        self._knowledge, self._completions = knowledge, completions
        least, most = completions.filling.observed_range
        far = _FAR * np.where(most > least, most - least, 1 + np.abs(most))
        self._far_ends = least - far, most + far
        self._questions = np.flatnonzero(completions.covers[knowledge.questions.row])
        models, questions = len(knowledge.pool), len(knowledge.questions)
        self.is_for_all_leaders = models <= _FEW_MODELS and models**2 * questions <= _MOST_PAIRS
        # A spare line takes the writes for cells that are no question.
        shape = questions + 1, models, models if self.is_for_all_leaders else 1

        def blank() -> tuple[Floats, Bools]:
            """Questions by rivals by leaders, and which rows by rivals are current."""
            return np.zeros(shape, np.float32), np.zeros((len(completions.rows), models), bool)

        self._kept = PerLeader(knowledge.changes, blank, self._forget, completions.rows, "gains")

    def _forget(self, kept: tuple[Floats, Bools], leader: int, places: Ints) -> None:
        kept[1][places] = False

    def of(self, leader: int, weights: Floats) -> Floats:
        """The weighted sum over the rivals, for the first questions. Later ones gain nothing."""
        if self.is_for_all_leaders:
            return np.asarray(self.for_all_leaders()[..., leader] @ weights)
        count = max(_FEWEST_RIVALS, _FIRST_ENTRIES // (2 * self._questions_in_view()))
        rivals = np.argsort(-weights, kind="stable")[: min(count, np.count_nonzero(weights))]
        heaviest = np.zeros_like(weights)
        heaviest[rivals] = weights[rivals]
        return np.asarray(self._current(leader, np.sort(rivals))[..., 0] @ heaviest)

    def for_all_leaders(self) -> Floats:
        return self._current(0, np.arange(len(self._knowledge.pool)))

    def _current(self, first: int, rivals: Ints) -> Floats:
        """The gains of the questions in view, brought up to date for these rivals."""
        rows, count = self._completions.rows, self._questions_in_view()
        gains, is_done = self._kept.of(first)
        is_done = is_done[: np.searchsorted(rows, self._knowledge.questions.row[count - 1]) + 1]
        # First the rivals that are new, on most rows; then all rivals, on the few rows left.
        for some in (rivals[is_done[:, rivals].mean(axis=0) < 0.5], rivals):
            if len(places := np.flatnonzero(~is_done[:, some].all(axis=1))):
                self._fill(gains, np.append(first, some[some != first]), rows[places])
                is_done[places[:, None], some] = True
        return gains[:count]

    def _questions_in_view(self) -> int:
        knowledge = self._knowledge
        answers = len(knowledge.questions) - int(np.count_nonzero(knowledge.is_open))
        # Sixteen inputs cost about as much as one model.
        cost = max(min(len(knowledge.pool), 100), len(knowledge.pool.layout.inputs) // 16)
        count = _FIRST_ENTRIES // cost + _QUESTIONS_PER_ANSWER * answers
        return int(self._questions[:count][-1]) + 1

    def _fill(self, gains: Floats, lineup: Ints, rows: Ints) -> None:
        knowledge, leaders = self._knowledge, gains.shape[2]
        gains[np.unique(knowledge.questions.at[rows])[:, None], lineup] = 0
        rows = rows[knowledge.unsettled[rows]]
        boxes = knowledge.boxes.take(rows).within(*self._far_ends)
        for duel in knowledge.duels_on_boxes(lineup, boxes, rows):
            found = DuelGains(duel, knowledge, self._completions)
            gains[found.questions[..., None], lineup] = found.of(lineup, leaders)
