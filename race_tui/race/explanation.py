"""What each likely answer to a question would do."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from race_tui.models.loss import NO_CLASS
from race_tui.race.knowledge import Knowledge
from race_tui.race.moment import Moment
from race_tui.race.places import Place
from race_tui.race.standing import Standing
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.table.cells import Cell, Options

_WORKED_OUT = 6
"""For how many of the likeliest answers the standing is worked out."""


@dataclass(frozen=True, eq=False)
class Consequence:
    """One answer that the question may get."""

    cell: Cell
    """A class, a category, or a stretch of a number's range."""
    chance: float
    """An estimate."""
    votes: int | None
    """For the label of a row with precise features: how many models predict this class."""
    standing: Standing | None
    """After a typical answer in `cell`; None for the less likely of many."""


def explain(moment: Moment, place: Place, progress: Progress) -> list[Consequence]:
    """Classes and categories by falling chance; a number's stretches in rising order."""
    question = moment.snapshot.ranking.find(*place)
    if question is None or not question.known.is_open:
        raise InputError("this cell is not open, so it is no question")
    knowledge = moment.engine.knowledge
    answers = moment.engine.strategy.guesses.outcomes(*place)
    likeliest = np.argsort([-answer.chance for answer in answers], kind="stable")[:_WORKED_OUT]
    standings: dict[int, Standing] = {}
    for at in likeliest.tolist():
        progress("Trying answers", len(standings), len(likeliest))
        standings[at] = knowledge.standing_if(*place, answers[at].typical)
    votes = _votes(knowledge, place)
    return [
        Consequence(cell, chance, None if votes is None else votes[cell], standings.get(at))
        for at, (cell, chance, _) in enumerate(answers)
    ]


def _votes(knowledge: Knowledge, place: Place) -> Counter[Cell] | None:
    rows, classes = np.array([place[0]]), knowledge.table.classes
    box = knowledge.boxes.take(rows)
    if place[1] < len(knowledge.table.features) or box.has_open_features.any():
        return None
    said = knowledge.pool.predict(box.low, rows)[0].tolist()
    return Counter(Options(frozenset([classes[at]])) for at in said if at != NO_CLASS)
