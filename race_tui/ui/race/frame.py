"""All that the screen draws at one moment."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from race_tui.race.race import Race
from race_tui.race.snapshot import Snapshot
from race_tui.session.history import Step
from race_tui.session.reports import story
from race_tui.session.session import Session
from race_tui.table.notation.names import sorted_names
from race_tui.table.table import CategoryColumn, ValueColumn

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

    def column(self, name: str) -> ValueColumn:
        return self.snapshot.table.values(name)

    def names(self, column: str) -> tuple[str, ...]:
        """A column's classes or categories. Those that answers added come last, so no key moves."""
        now, at_first = self.column(column), self.problem.table.column(column)
        if not isinstance(now, CategoryColumn) or not isinstance(at_first, CategoryColumn):
            return ()
        return (*_in_order(at_first.named), *now.named[len(at_first.named) :])


@lru_cache(maxsize=32)
def _in_order(names: tuple[str, ...]) -> list[str]:
    return sorted_names(names)
