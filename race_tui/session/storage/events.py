"""A race's changes to and from the events of its log."""

from typing import Any

import numpy as np

from race_tui.race.confidence.draws import Draw
from race_tui.race.moves import Answer, Limits, Skip
from race_tui.race.recording.journal import Change, Requeue, SetBudget, SetConfidence, Undo
from race_tui.race.recording.record import RaceRecord
from race_tui.session.storage.format import (
    Answered,
    AnyEvent,
    Asked,
    BudgetSet,
    ConfidenceSet,
    Drawn,
    RangesStated,
    Requeued,
    Skipped,
    Undone,
)
from race_tui.session.storage.tables import load_cell, load_range, store_cell, store_range

_PLAIN_FIELDS = ("chance", "step", "round", "gap", "forecast")
"""Those that a `Draw` and its event hold in the same form."""


def event_of(
    change: Change, asked: Asked | None, record: RaceRecord, models: tuple[str, ...], **stamp: Any
) -> AnyEvent:
    """`stamp` is what every event has. `asked` goes with an answer or a skip."""
    match change:
        case Answer(row, column, _, after, is_correction):
            assert asked is not None
            return Answered(row, column, store_cell(after), is_correction, asked, **stamp)
        case Skip(row, column):
            assert asked is not None
            return Skipped(row, column, asked, **stamp)
        case Limits(columns):
            return RangesStated({c: store_range(to) for c, to in columns.items()}, **stamp)
        case Undo():
            return Undone(**stamp)
        case Requeue(skips):
            return Requeued([(skip.row, skip.column) for skip in skips], **stamp)
        case SetBudget(budget, within):
            return BudgetSet(budget, within, **stamp)
        case SetConfidence(confidence):
            return ConfidenceSet(confidence, **stamp)
        case Draw() as draw:
            terms = zip(draw.rate.tolist(), draw.base.tolist(), draw.floor.tolist(), strict=True)
            bets = dict(zip((models[rival] for rival in draw.rivals), terms, strict=True))
            row, leader = record.start.row_ids[draw.row], models[draw.leader]
            plain = {name: getattr(draw, name) for name in _PLAIN_FIELDS}
            return Drawn(row, leader=leader, bets=bets, **plain, **stamp)


def change_of(event: AnyEvent, record: RaceRecord, models: dict[str, int]) -> Change:
    """The change, checked against the record. Raises ValueError if it does not fit."""
    match event:
        case Answered(row, column, value, correction):
            place = record.locate(row, column)
            return record.check_answer(place, load_cell(value), correct=correction)
        case Skipped(row, column):
            return record.check_skip(record.locate(row, column))
        case RangesStated(columns):
            return record.check_limits({name: load_range(to) for name, to in columns.items()})
        case Undone():
            return Undo()
        case Requeued(cells):
            return Requeue(tuple(Skip(*cell) for cell in cells))
        case BudgetSet(budget, within):
            return SetBudget(budget, within)
        case ConfidenceSet(confidence):
            return SetConfidence(confidence)
        case Drawn():
            return _draw(event, record, models)


def _draw(event: Drawn, record: RaceRecord, models: dict[str, int]) -> Draw:
    if not event.bets or not {event.leader, *event.bets} <= models.keys():
        raise ValueError("a draw names an unknown model")
    rate, base, floor = np.array(list(event.bets.values())).T
    if not (0 < event.chance <= 1 and (rate >= 0).all() and (base > 0).all()):
        raise ValueError("a draw with an impossible chance or bet")
    row, _ = record.locate(event.row, record.start.label.name)
    rivals = np.array([models[name] for name in event.bets])
    leader = models[event.leader]
    plain = {name: getattr(event, name) for name in _PLAIN_FIELDS}
    return Draw(row, leader=leader, rivals=rivals, rate=rate, base=base, floor=floor, **plain)
