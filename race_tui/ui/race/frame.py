"""All that the screen draws at one moment. It is frozen, and so can cross between threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from race_tui.race.snapshot import Snapshot
from race_tui.session.history import Step
from race_tui.session.replay import Replay
from race_tui.session.reports import words
from race_tui.session.session import Session
from race_tui.session.storage.format import Accuracy

RECENT_STEPS = 12


@dataclass(frozen=True)
class Frame:
    snapshot: Snapshot
    recent: Sequence[Step]
    """The last few that led here, oldest first."""
    accuracy: Accuracy | None
    title: str
    path: Path
    notes: tuple[str, ...]
    """What the reader decided about the table."""
    notices: tuple[str, ...]
    """What happened when the session was opened."""

    @classmethod
    def of(cls, session: Session, snapshot: Snapshot, recent: Sequence[Step]) -> "Frame":
        is_latest = snapshot.step == session.outcome.step
        accuracy = session.outcome.test_accuracy if is_latest else None
        title, notes = words.title(session), session.problem.notes
        return cls(snapshot, recent, accuracy, title, session.path, notes, session.notices)


def replay_frame(recording: Replay, step: int) -> Frame:
    recent = recording.steps[max(0, step - RECENT_STEPS) : step]
    return Frame.of(recording.session, recording.at(step), recent)
