"""How sure a race can be asked to be, and the forecast for each choice."""

from typing import NamedTuple

from race_tui.models.loss import Loss
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.verdict import numerals, words
from race_tui.table.table import Table


class Goal(NamedTuple):
    """Where a race ends, apart from its budget. With no confidence, that is a proof."""

    confidence: float | None
    within: float | str

    def text(self, loss: Loss, table: Table) -> str:
        settings = Settings(confidence=self.confidence, within=self.within)
        amount = loss.describe(settings.tolerance(loss, table))
        margin = f"{self.within} ({amount})" if isinstance(self.within, str) else amount
        if self == PROOF:
            return "a proof that it is the best"
        claim = "a proof" if self.confidence is None else words.confidence(settings)
        return f"{claim}, {f'within {margin}' if self.within else 'the very best'}"

    def forecast(self, race: Race) -> str:
        """The answers that it may take from here, in words. The race does not change."""
        with race.trial():
            race.set_limits(None, self.within)
            race.set_confidence(self.confidence)
            snapshot = race.snapshot()
        left = snapshot.questions_left
        answers = max(1, min(left.proof, left.confidence or left.proof))
        return "reached already" if snapshot.winner else numerals.about(answers)


PROOF = Goal(None, 0)
CONFIDENT_GOALS = (Goal(0.95, "1%"), Goal(0.95, "2%"), Goal(0.99, "1%"), Goal(0.95, 0))
