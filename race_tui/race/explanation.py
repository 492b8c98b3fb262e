"""Why a question is worth asking, and what each of its answers would do."""

from dataclasses import dataclass

import numpy as np

from race_tui.models.loss import NO_CLASS
from race_tui.race.engine import Moment
from race_tui.race.places import Place
from race_tui.race.ranking import Question
from race_tui.race.standing import Standing
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.table.cells import Cell, Options

_WORKED_OUT = 6
"""For how many of the likeliest answers the standing is worked out."""


@dataclass(frozen=True)
class RivalShare:
    """What one undominated rival has to do with a question."""

    model: int
    separates: bool
    """J: the answer may raise this rival's bound against the leader."""
    lead: int
    """The most units by which it can still be ahead of the leader."""
    adds: float | None
    """To the question's score; None if the strategy's scores do not split by rival."""


@dataclass(frozen=True, eq=False)
class Consequence:
    """One answer that the question may get."""

    cell: Cell
    """A class, a category, or a stretch of a number's range."""
    chance: float
    """An estimate."""
    typical: Cell
    """The precise value in `cell` that `standing` is for."""
    votes: int | None
    """For the label of a row with precise features: how many models predict this class."""
    standing: Standing | None
    """After that answer; None for the less likely of many."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """A question taken apart."""

    question: Question
    leader: int
    rivals: tuple[RivalShare, ...]
    """Those that add the most first."""
    for_training: float
    """The part of the score that is no rival's: what a label teaches the winning learner."""
    consequences: tuple[Consequence, ...]
    """Classes and categories by falling chance; a number's stretches in rising order."""


def explain(moment: Moment, place: Place, progress: Progress) -> Explanation:
    question = moment.snapshot.ranking.find(*place)
    if question is None or not question.known.is_open:
        raise InputError("this cell is not open, so it is no question")
    engine, leader = moment.engine, moment.leader
    number = int(engine.knowledge.questions.at[place])
    adds = engine.strategy.contributions(leader, number, moment.tolerance)
    if adds is not None:
        adds = adds / max(float(engine.prices[number]), 1e-9)
    return Explanation(
        question,
        leader,
        _rivals(moment, question, adds),
        0.0 if adds is None else float(adds[leader]),
        _consequences(moment, place, progress),
    )


def _rivals(moment: Moment, question: Question, adds: Floats | None) -> tuple[RivalShare, ...]:
    engine, leader, separates = moment.engine, moment.leader, set(question.separates)
    rivals = [
        RivalShare(
            model,
            engine.pool.names[model] in separates,
            max(0, -int(engine.knowledge.standing.pairs[model, leader])),
            None if adds is None else float(adds[model]),
        )
        for model in engine.knowledge.lineup(leader)[1:].tolist()
    ]
    return tuple(sorted(rivals, key=lambda r: (r.adds or 0, r.separates, r.lead), reverse=True))


def _consequences(moment: Moment, place: Place, progress: Progress) -> tuple[Consequence, ...]:
    knowledge = moment.engine.knowledge
    answers = moment.engine.strategy.guesses.outcomes(*place)
    likeliest = np.argsort([-answer.chance for answer in answers], kind="stable")[:_WORKED_OUT]
    standings: dict[int, Standing] = {}
    for at in likeliest.tolist():
        progress("Trying answers", len(standings), len(likeliest))
        standings[at] = knowledge.standing_if(*place, answers[at].typical)
    votes = _votes(moment, place)
    return tuple(
        Consequence(
            cell, chance, typical, None if votes is None else votes.get(cell, 0), standings.get(at)
        )
        for at, (cell, chance, typical) in enumerate(answers)
    )


def _votes(moment: Moment, place: Place) -> dict[Cell, int] | None:
    knowledge, rows = moment.engine.knowledge, np.array([place[0]])
    low, high = knowledge.boxes.low[rows], knowledge.boxes.high[rows]
    if place[1] < len(knowledge.table.features) or (low < high).any():
        return None
    classes, counts = np.unique(knowledge.pool.predict(low, rows), return_counts=True)
    return {
        Options(frozenset([knowledge.table.classes[predicted]])): count
        for predicted, count in zip(classes.tolist(), counts.tolist(), strict=True)
        if predicted != NO_CLASS
    }
