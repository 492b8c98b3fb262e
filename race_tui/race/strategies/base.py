"""What a strategy is."""

from abc import ABC, abstractmethod
from typing import ClassVar

from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Floats, Ints


class Strategy(ABC):
    """Scores questions. The race keeps to the open ones, divides by price and breaks ties.

    Results may depend on the starting table, the present one and the seed, but not on the order
    of the answers: a resumed or undone race must ask what an unbroken one would.
    """

    reason: ClassVar[str]
    """Why its top question is asked, to follow "it is"."""

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        self.knowledge = knowledge

    def leader(self) -> int:
        """The undominated model to race for."""
        return self.knowledge.standing.minimin

    @abstractmethod
    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        """Per question of `knowledge.questions`, 0 or more. `values` are their E + ΣJ."""
