"""The changes that a race can undergo, and the hook through which a session logs every one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from race_tui.race.confidence.draws import Draw
from race_tui.race.moves import Move, Skip
from race_tui.race.recording.course import Checkpoint
from race_tui.race.recording.record import RaceRecord
from race_tui.race.settings import Settings


@dataclass(frozen=True)
class Undo:
    """Take back the last move."""


@dataclass(frozen=True)
class Requeue:
    """Take back these skips."""

    skips: tuple[Skip, ...]


@dataclass(frozen=True)
class SetBudget:
    """Replace the budget and the tolerance."""

    budget: int | None
    within: float | str


@dataclass(frozen=True)
class SetConfidence:
    """Switch the confident stop on, off or to another level."""

    confidence: float | None


Change = Move | Undo | Requeue | SetBudget | SetConfidence | Draw


def apply(change: Change, record: RaceRecord, settings: Settings) -> Settings:
    """Make a checked change to the record, and give the settings that then hold."""
    match change:
        case SetBudget(budget, within):
            return replace(settings, budget=budget, within=within)
        case SetConfidence(confidence):
            return replace(settings, confidence=confidence)
        case Undo():
            record.undo()
        case Requeue(skips):
            record.requeue(skips)
        case Draw():
            record.draws.made.append(change)
        case _:
            record.make(change)
    return settings


class Journal:
    """This one keeps nothing, which suits a race in memory."""

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Wraps changes that count together or not at all. It may be nested."""
        yield

    def note(self, change: Change) -> None:
        """Told of each change just before it is made, inside `saving`."""

    def start_with(self, settings: Settings) -> None:
        """Told when the race's first settings are replaced. It may refuse."""

    def checkpoint(self) -> Checkpoint | None:
        """Bounds that were worked out earlier for the record, if there are any."""
        return None
