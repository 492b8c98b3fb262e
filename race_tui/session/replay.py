"""A session at any of its steps, judged by the settings and the draws of that step."""

from dataclasses import replace
from typing import cast

from race_tui.race.confidence.draws import Draw
from race_tui.race.measure.survey import Survey
from race_tui.race.moves import Move
from race_tui.race.race import Race
from race_tui.race.recording.changes import SetGoal
from race_tui.race.snapshot import Snapshot
from race_tui.session.history import history
from race_tui.session.logbook import Logbook
from race_tui.session.session import Session
from race_tui.support.memory import Cache


class Replay:
    """The session as it is now. A step is worked out when it is first looked at, and then kept."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.steps = history(session)
        """Step n is at n - 1."""
        self._frames = Cache[Snapshot]()
        self._race = session.fork()
        self._race_step: int | None = None

    def race_at(self, step: int) -> Race:
        """The race as it stood when the question after `step` was asked. It is for reading only."""
        if step == self._race_step:
            return self._race
        session, book, past = self.session, self.session.logbook, Logbook()
        draws, survey, settings = 0, None, session.first_settings
        for at in range(session.events_until(step)):
            past.add(book.events[at], change := book.changes[at])
            if isinstance(change, Draw):
                draws += 1
            elif isinstance(change, Survey):
                survey = change
            elif isinstance(change, SetGoal):
                settings = replace(settings, **change.values)
        moves = cast(list[Move], [past.changes[at] for at in past.in_force])
        self._race.go_to(moves, session.record.draws, draws, survey, settings)
        self._race_step = step
        return self._race

    def at(self, step: int) -> Snapshot:
        if (snapshot := self._frames.get(step)) is None:
            snapshot = self.race_at(step).snapshot()
            size = snapshot.ranking.nbytes + snapshot.standing.pairs.nbytes
            size += snapshot.scoring.outlook.deviations.nbytes + 24 * len(snapshot.table)
            self._frames.put(step, snapshot, size + 16 * step)
        return snapshot
