"""The engine thread's side of a live race: it changes the session and hands back frames."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from race_tui.race.moves import Move
from race_tui.session.history import history
from race_tui.session.session import Session
from race_tui.support.errors import InputError, SaveError
from race_tui.ui.race.choices import Reply
from race_tui.ui.race.frame import RECENT_STEPS, Frame

Change = Callable[[Session], Move | None]
"""Returns the move that it took back, if any."""


@dataclass
class Changed(Message):
    frame: Frame
    taken_back: Move | None
    rank: int
    """Of the question to ask next."""


@dataclass
class Refused(Message):
    error: InputError | SaveError
    reply: Reply | None


class Desk:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.unseen: list[Refused] = []
        """The screen takes each one off as it shows it."""

    def frame(self) -> Frame:
        return Frame.of(self.session, self.session.snapshot(), history(self.session, RECENT_STEPS))

    def change(self, change: Change, reply: Reply | None) -> Changed | Refused:
        try:
            taken_back = change(self.session)
        except (InputError, SaveError) as error:
            refused = Refused(error, reply)
            self.unseen.append(refused)
            return refused
        return Changed(self.frame(), taken_back, self._rank_of(taken_back) if taken_back else 0)

    def raise_unseen(self) -> None:
        for refused in self.unseen:
            error, reply = refused.error, refused.reply
            if reply is not None:
                cell = f"row {reply.question.row}, column {reply.question.column!r}"
                kind = SaveError if isinstance(error, SaveError) else InputError
                raise kind(
                    f"{self.session.path}, {cell}: your last answer, {reply.text!r}, does not "
                    f"count: {error}. `race-tui resume` goes on from before it"
                )
            if isinstance(error, SaveError):
                raise error

    def _rank_of(self, move: Move) -> int:
        cell = self.session.race.locate(move.row, move.column)
        return self.session.snapshot().ranking.rank_of(*cell) or 0
