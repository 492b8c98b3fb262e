"""The engine thread's side of a live race: it changes the session and hands back frames."""

import time
from collections.abc import Callable

from race_tui.race.moves import Answer, Skip
from race_tui.race.race import Race
from race_tui.session.history import history
from race_tui.session.reports.advice import opening_notes
from race_tui.session.session import Session
from race_tui.support.errors import InputError, SaveError
from race_tui.ui.dialogs import error_text
from race_tui.ui.race.frame import RECENT_STEPS, Frame
from race_tui.ui.race.input.choices import Reply
from race_tui.ui.task import Cancelled, Refusal

Change = Callable[[Session], object]
"""Changes the session. If it returns a sentence, the screen shows that."""
Request = Callable[[Change], object]
"""Sends a change to the engine thread."""


class SessionWriter:
    """One session that is open for writing."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._notes = opening_notes(session)
        self.used_at = time.monotonic()
        self.unseen: dict[Refusal, Reply | None] = {}
        """The refused changes. The screen takes each one off as it shows it."""

    def frame(self) -> Frame:
        session, snapshot = self.session, self.session.snapshot()
        self._latest = snapshot

        def race_at(step: int) -> Race:
            if self._latest is not snapshot:
                raise Cancelled
            return session

        return Frame(session, snapshot, history(session, RECENT_STEPS), race_at, self._notes)

    def change(self, change: Change, reply: Reply | None) -> tuple[Frame, object, int]:
        """Save it. Gives the new frame, what `change` returned, and the next question's rank."""
        self.used_at = time.monotonic()
        try:
            outcome = change(self.session)
        except (InputError, SaveError) as error:
            self.unseen[error] = reply
            raise
        frame, rank = self.frame(), None
        if isinstance(outcome, Answer | Skip):
            cell = self.session.locate(outcome.row, outcome.column)
            rank = frame.snapshot.ranking.rank_of(*cell)
        return frame, outcome, rank or 0

    def raise_unseen(self) -> None:
        for error, reply in self.unseen.items():
            if reply is not None:
                cell = f"row {reply.query.row}, column {reply.query.column.name!r}"
                kind = SaveError if isinstance(error, SaveError) else InputError
                raise kind(
                    f"{self.session.path}, {cell}: your last answer, {reply.text!r}, does not "
                    f"count: {error_text(error)}. `race-tui resume` goes on from before it"
                )
            if isinstance(error, SaveError):
                raise error
