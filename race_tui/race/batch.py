"""Several questions to ask at once, none of which makes another pointless."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.race import Race
from race_tui.race.ranking import Question
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.table import NumberColumn


def next_questions(race: Race, count: int) -> list[Question]:
    """Pick as the race would if each pick had a middling answer. The race ends up unchanged.

    One answer often settles its row, so a row gets a second question only when no other row has
    a useful one.
    """
    start = race.snapshot()
    if not 0 < count < len(start.ranking):
        return list(start.ranking)
    boxes = Boxes.of(start.table)
    middles = boxes.within(*boxes.observed_range()).middles()
    picked: dict[tuple[int, int], Question] = {}
    rows_used: set[int] = set()
    try:
        while len(picked) < count:
            if race.status == "proven" and start.status != "proven":
                # The guesses ran out of doubt; the real answers may not.
                race.go_to(start.moves)
                for question in picked.values():
                    race.skip(question.row, question.column)
            question = _best_elsewhere(race, rows_used)
            rows_used = {question.row_number} | (
                set() if question.row_number in rows_used else rows_used
            )
            row, position = race.locate(question.row, question.column)
            picked[row, position] = start.ranking.find(row, position) or question
            race.answer(question.row, question.column, _middling(race, row, position, middles[row]))
    finally:
        race.go_to(start.moves)
    return list(picked.values())


def _best_elsewhere(race: Race, rows_used: set[int]) -> Question:
    ranking = race.snapshot().ranking
    question = next((q for q in ranking if q.row_number not in rows_used), None)
    return question if question is not None and question.score > 0 else ranking[0]


def _middling(race: Race, row: int, position: int, middle: np.ndarray) -> Cell:
    column, layout = race.column(position), race.pool.layout
    if isinstance(column, NumberColumn):
        value = float(middle[layout.slices[position].start])
        return Interval(value, value)
    chosen = int(column.possible[row].argmax())
    if position == len(layout.features):
        leader = race.snapshot().ranking.leader
        predicted = int(race.pool.predict(middle[None], np.array([row]))[0, leader])
        chosen = predicted if column.possible[row, predicted] else chosen
    return Options(frozenset([column.categories[chosen]]))
