"""A race's changes to and from the events of its log, and which of those are in force."""

import zlib
from collections.abc import Callable
from functools import partial
from itertools import compress

import msgspec
import numpy as np

from race_tui.options.race import GOAL
from race_tui.race.confidence.bands import BANDS
from race_tui.race.confidence.draws import Draw
from race_tui.race.measure.survey import Survey
from race_tui.race.moves import Answer, Limits, Skip
from race_tui.race.places import Place
from race_tui.race.race import Race
from race_tui.race.recording.changes import Change, Requeue, SetGoal, Undo
from race_tui.race.recording.record import RaceRecord
from race_tui.race.snapshot import Snapshot
from race_tui.session.storage.format import (
    Answered,
    AnyEvent,
    Asked,
    BudgetSet,
    ConfidenceSet,
    Drawn,
    Entry,
    GoalSet,
    RangesStated,
    Requeued,
    Skipped,
    Surveyed,
    Undone,
)
from race_tui.session.storage.tables import load_cell, load_range, store_cell, store_range
from race_tui.support.arrays import Floats
from race_tui.support.files import inflated

_RAW = -15
"""For zlib: deflate with no header and no checksum."""
_PLAIN_FIELDS = ("chance", "step", "round", "gap", "forecast")
"""Those that a `Draw` and its event hold in the same form."""


def event_of(change: Change, race: Race, seen: Callable[[], Snapshot]) -> Callable[..., AnyEvent]:
    """The event, still without the keys that all share. `seen` gives the race as it was asked."""
    match change:
        case Answer(row, column, _, after, is_correction):
            asked = _asked(seen(), race.locate(row, column))
            return partial(Answered, row, column, store_cell(after), is_correction, asked)
        case Skip(row, column):
            return partial(Skipped, row, column, _asked(seen(), race.locate(row, column)))
        case Limits(columns):
            return partial(RangesStated, {name: store_range(to) for name, to in columns.items()})
        case Undo():
            return Undone
        case Requeue(skips):
            return partial(Requeued, [(skip.row, skip.column) for skip in skips])
        case SetGoal(values):
            return partial(GoalSet, dict(values))
        case Survey(strata, doubts, first):
            packed = zlib.compress(strata.astype(np.uint8).tobytes(), wbits=_RAW)
            return partial(Surveyed, packed, doubts.tolist(), first)
        case Draw() as draw:
            steps = np.diff(draw.on, prepend=0)
            bets = _packed(np.array([steps, draw.rate, draw.base, draw.term], dtype="<f8"))
            row, leader = race.record.start.row_ids[draw.row], race.pool.names[draw.leader]
            plain = {name: getattr(draw, name) for name in _PLAIN_FIELDS}
            return partial(Drawn, row, leader=leader, bets=bets, **plain)


def _asked(snapshot: Snapshot, place: Place) -> Asked:
    ranking = snapshot.ranking
    question = ranking.find(*place)
    if question is None or not question.known.is_open:
        return Asked(snapshot.leader, 0.0, 0, (), False)
    separates = set(question.separates)
    is_first = ranking.order[:1].tolist() == [ranking.questions.at[place]]
    return Asked(
        snapshot.leader,
        question.score,
        int(question.narrows),
        (),
        is_first,
        reason=snapshot.reason if is_first else None,
        separates_bits=np.packbits([name in separates for name in snapshot.pool.names]).tobytes(),
    )


def with_rivals_named(asked: Asked, models: tuple[str, ...]) -> Asked:
    bits = np.unpackbits(np.frombuffer(asked.separates_bits, np.uint8)).tolist()
    return msgspec.structs.replace(asked, separates=(*asked.separates, *compress(models, bits)))


def ranked_by(event: AnyEvent, strategy: str) -> AnyEvent:
    """The event, naming the strategy that ranked its question, for a branch with another."""
    if not isinstance(event, Answered | Skipped):
        return event
    asked = msgspec.structs.replace(event.asked, strategy=event.asked.strategy or strategy)
    return msgspec.structs.replace(event, asked=asked)


def change_of(event: AnyEvent, race: Race, models: dict[str, int]) -> Change:
    """The change, checked against the record. Raises ValueError if it does not fit."""
    record = race.record
    match event:
        case Answered(row, column, value, correction):
            place = record.locate(row, column)
            return record.check_answer(place, load_cell(value), correct=correction)
        case Skipped(row, column):
            return record.checked(Skip(row, column))
        case RangesStated(columns):
            return record.checked(Limits({name: load_range(to) for name, to in columns.items()}))
        case Undone():
            return Undo()
        case Requeued(cells):
            return Requeue(tuple(Skip(*cell) for cell in cells))
        case GoalSet(settings):
            if unknown := settings.keys() - set(GOAL):
                raise ValueError(f"{min(unknown)!r} is no setting that can change")
            return SetGoal(settings)
        case BudgetSet(budget, within):
            return SetGoal({"budget": budget, "within": within})
        case ConfidenceSet(confidence):
            return SetGoal({"confidence": confidence})
        case Surveyed():
            return _survey(event, record)
        case Drawn():
            return _draw(event, race, models)


def _survey(event: Surveyed, record: RaceRecord) -> Survey:
    rows, doubts = len(record.start), np.array(event.doubts)
    strata = np.frombuffer(inflated(event.strata, rows, _RAW), np.uint8).astype(int)
    sizes = np.bincount(strata)
    if record.survey or len(strata) != rows or len(sizes) != len(doubts) or not sizes.all():
        raise ValueError("the measurement's strata do not fit the table")
    return Survey(strata, doubts.clip(0, 1), event.first)


def _packed(values: Floats) -> bytes:
    """The first bytes of all the values, then their second bytes and so on, which deflates well."""
    return zlib.compress(values.view(np.uint8).reshape(-1, 8).T.tobytes(), wbits=_RAW)


def _unpacked(packed: bytes, most: int) -> Floats:
    by_byte = np.frombuffer(inflated(packed, 8 * most, _RAW), np.uint8)
    return by_byte.reshape(8, -1).T.copy().view("<f8")


def _draw(event: Drawn, race: Race, models: dict[str, int]) -> Draw:
    hypotheses = len(models) * (1 if race.loss.metric.is_additive else BANDS)
    if isinstance(event.bets, bytes):
        bets = _unpacked(event.bets, 4 * hypotheses).reshape(4, -1)
        bets[0] = bets[0].cumsum()
    else:
        bets = np.array([(models.get(name, -1), *bet) for name, bet in event.bets.items()]).T
    on, rate, base, term = bets
    if event.leader not in models or not len(on) or not 0 <= on.min() <= on.max() < hypotheses:
        raise ValueError("a draw names an unknown model")
    if not (0 < event.chance <= 1 and rate.min() >= 0 < base.min() and np.isfinite(bets).all()):
        raise ValueError("a draw with an impossible chance or bet")
    row, _ = race.locate(event.row, race.record.start.label.name)
    leader, plain = models[event.leader], {name: getattr(event, name) for name in _PLAIN_FIELDS}
    return Draw(row, leader=leader, on=on.astype(int), rate=rate, base=base, term=term, **plain)


class Logbook:
    """`events` and `changes` run in parallel."""

    def __init__(self) -> None:
        self.events: list[AnyEvent] = []
        self.changes: list[Change] = []
        self.in_force: dict[int, Entry] = {}
        """The events of the moves in force, by their place."""

    @property
    def entries(self) -> list[Entry]:
        return list(self.in_force.values())

    def add(self, event: AnyEvent, change: Change) -> None:
        if isinstance(event, Entry):
            self.in_force[len(self.events)] = event
        elif isinstance(change, Undo):
            self.in_force.popitem()
        elif isinstance(change, Requeue):
            gone = set(change.skips)
            for at in list(self.in_force):
                if isinstance(move := self.changes[at], Skip) and move in gone:
                    del self.in_force[at]
        self.events.append(event)
        self.changes.append(change)
