"""All that the screen draws at one moment."""

from collections.abc import Callable, Sequence

from race_tui.race.race import Race
from race_tui.race.snapshot import Snapshot
from race_tui.session.history import Step
from race_tui.session.reports import story
from race_tui.session.session import Session

RECENT_STEPS = 12
QUESTIONS_AT_ONCE = 24
"""How many are spelled out together, which is far quicker than one by one."""


class Frame:
    """A snapshot, with what the screen needs of its session. It is made on the engine thread."""

    def __init__(
        self,
        session: Session,
        snapshot: Snapshot,
        recent: Sequence[Step],
        race_at: Callable[[int], Race],
        notes: Sequence[str],
    ) -> None:
        self.snapshot, self.verdict = snapshot, snapshot.verdict
        self.first_questions = snapshot.ranking[:QUESTIONS_AT_ONCE]
        self.problem, self.path, self.notices = session.problem, session.path, session.notices
        self.recent = recent
        """The last few steps that led here, oldest first."""
        self.race_at = race_at
        """For the engine thread: the race at a step. It cancels the work if that has moved on."""
        self.afterword = story.afterword(session, snapshot)
        """Sentences to follow the verdict of an ended race."""
        self.notes = notes
        """How the table was read, and what the settings mean for it."""

    @property
    def has_ended(self) -> bool:
        return not self.snapshot.status.is_asking
