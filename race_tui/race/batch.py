"""Several questions to ask at once, chosen so that few make another pointless."""

from collections.abc import Iterator
from contextlib import ExitStack
from math import ceil

import numpy as np

from race_tui.models.loss import NO_CLASS
from race_tui.models.prediction import boxes_like
from race_tui.race.moves import Move
from race_tui.race.places import value_columns
from race_tui.race.race import Race
from race_tui.race.ranking import Question, Ranking
from race_tui.race.verdict.status import Status
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.table import NumberColumn

_ROUNDS = 10
"""How often the questions are ranked anew, however many are wanted."""


def next_questions(race: Race, count: int) -> list[Question]:
    """The next `count` questions, or all for 0. The race ends up unchanged.

    They are picked in rounds. After each, the race is given likely answers, and ranks the rest
    again. One answer often settles its row, so a row gets a second question only when no other
    row has a useful one.
    """
    start = race.snapshot().ranking
    if not 0 < count < len(start):
        return list(start)
    boxes, cells = boxes_like(race.pool.layout, start.table), start.questions
    observed = boxes.observed_range()
    is_used, picked = np.zeros(len(boxes), dtype=bool), np.empty(0, dtype=int)
    was_proven = race.status is Status.PROVEN
    with ExitStack() as trial:
        trial.enter_context(race.trial())
        for rounds_left in range(_ROUNDS, 0, -1):
            ranking = race.snapshot().ranking
            size = ceil((count - len(picked)) / rounds_left)
            new = _best(ranking, size, picked, is_used)
            picked = np.concatenate([picked, new])
            if len(picked) == count:
                break
            middles = boxes.take(cells.row[new]).within(*observed).middles()
            race.apply(list(_likely_answers(race, ranking, new, middles)))
            if race.status is Status.PROVEN and not was_proven:
                # These guesses would end the race, but the real answers may not.
                trial.close()
                trial.enter_context(race.trial())
    found = (start.find(int(cells.row[at]), int(cells.position[at])) for at in picked)
    return [question for question in found if question is not None]


def _best(ranking: Ranking, size: int, picked: Ints, is_used: Bools) -> Ints:
    """The numbers of the `size` best questions that are not yet `picked`. Marks their rows used."""
    order = ranking.order[~np.isin(ranking.order, picked)]
    best = []
    while size > 0 and len(order):
        rows = ranking.questions.row[order]
        fresh = np.flatnonzero(~is_used[rows] & (ranking.scores[order] > 0))
        if not len(fresh) and is_used.any():
            is_used[:] = False
            continue
        if len(fresh):
            fresh = fresh[np.sort(np.unique(rows[fresh], return_index=True)[1])][:size]
        else:
            fresh = np.arange(min(size, len(order)))
        best.append(order[fresh])
        is_used[rows[fresh]] = True
        order, size = np.delete(order, fresh), size - len(fresh)
    return np.concatenate(best)


def _likely_answers(race: Race, ranking: Ranking, numbers: Ints, middles: Floats) -> Iterator[Move]:
    """A number is at its middle, and a label is what the leader predicts there."""
    table, layout, cells = ranking.table, race.pool.layout, ranking.questions
    leader = race.pool.take(np.array([ranking.leader]))
    predictions = leader.predict(middles, cells.row[numbers])[:, 0].tolist()
    columns = value_columns(table)
    for number, middle, predicted in zip(numbers.tolist(), middles, predictions, strict=True):
        row, position = int(cells.row[number]), int(cells.position[number])
        column = columns[position]
        cell: Cell
        if isinstance(column, NumberColumn):
            value = float(middle[layout.slices[position].start])
            cell = Interval(value, value)
        else:
            possible = column.take(np.array([row])).possible[0]
            is_likely = column is columns[-1] and predicted != NO_CLASS and possible[predicted]
            cell = Options(
                frozenset([column.categories[predicted if is_likely else possible.argmax()]])
            )
        yield race.check_answer(table.row_ids[row], column.name, cell)
