"""A session at any of its steps, judged by the settings and the draws of that step."""

from race_tui.race.race import Race
from race_tui.race.recording.course import Checkpoint
from race_tui.race.recording.journal import Journal
from race_tui.race.snapshot import Snapshot
from race_tui.session.history import history
from race_tui.session.session import Session
from race_tui.session.storage.format import ConfidenceSet, Drawn, Limited
from race_tui.support.progress import Progress, unwatched

_KEPT_BYTES = 300_000_000


class _FromSession(Journal):
    """Lets the replayed race start from the session's bounds."""

    def __init__(self, session: Session) -> None:
        self._checkpoint = session.race.checkpoint()

    def checkpoint(self) -> Checkpoint | None:
        return self._checkpoint


class Replay:
    """The session as it is now. A step is worked out when it is first looked at, and then kept."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.steps = history(session)
        """Step n is at n - 1."""
        self._moves, self._events = session.race.moves, list(session.logbook.events)
        self._draws = session.logbook.record.draws
        self._frames: dict[int, Snapshot] = {}
        problem, self._record = session.problem, session.logbook.record.copy()
        self._race = Race(
            problem.table,
            problem.pool,
            session.race.settings,
            record=self._record,
            journal=_FromSession(session),
        )
        self._race_step: int | None = None
        self._race.work_out_bounds()

    def race_at(self, step: int) -> Race:
        """The race as it stood when the question after `step` was asked. It is for reading only."""
        if step == self._race_step:
            return self._race
        first, draws = self.session.logbook.first_settings, 0
        budget, within, confidence = first.budget, first.within, first.confidence
        for event in self._events[: self.session.events_until(step)]:
            if isinstance(event, Drawn):
                draws += 1
            elif isinstance(event, Limited):
                budget, within = event.budget, event.within
            elif isinstance(event, ConfidenceSet):
                confidence = event.confidence
        self._record.draws = self._draws.until(draws)
        self._record.go_to(self._moves[: self.session.moves_until(step)])
        self._race.set_limits(budget, within)
        self._race.set_confidence(confidence)
        self._race_step = step
        return self._race

    def at(self, step: int) -> Snapshot:
        if step not in self._frames:
            self._frames[step] = snapshot = self.race_at(step).snapshot()
            if len(self._frames) > _room_for(snapshot):
                del self._frames[next(iter(self._frames))]
            return snapshot
        return self._frames[step]

    def load(self, progress: Progress = unwatched) -> None:
        """Work out the steps in advance, as far as memory allows, so that jumps are instant."""
        count = min(len(self.steps) + 1, _room_for(self.at(0)))
        for step in range(count):
            progress("Loading the steps", step, count)
            self.at(step)


def _room_for(snapshot: Snapshot) -> int:
    size = snapshot.ranking.nbytes + snapshot.standing.pairs.nbytes + 24 * len(snapshot.table)
    return max(2, _KEPT_BYTES // (size + 16 * snapshot.step))
