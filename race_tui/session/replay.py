"""A session at any of its steps."""

from race_tui.race.race import Race
from race_tui.race.snapshot import Snapshot
from race_tui.session.history import history
from race_tui.session.session import Session
from race_tui.support.progress import Progress, unwatched

_KEPT_BYTES = 600_000_000


class Replay:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.steps = history(session)
        """Step n is at n - 1."""
        self._moves = session.race.moves
        self._race: Race | None = None
        self._frames = {len(self.steps): session.snapshot()}

    def load(self, progress: Progress = unwatched) -> None:
        """Work out the steps in advance, as far as memory allows, so that jumps are instant."""
        last = self._frames[len(self.steps)]
        frame_bytes = last.ranking.nbytes + last.standing.pairs.nbytes + 24 * len(last.table)
        count = min(len(self.steps), _KEPT_BYTES // frame_bytes)
        for step in range(count):
            progress("Loading the steps", step, count)
            self._frames[step] = self.at(step)

    def at(self, step: int) -> Snapshot:
        """The race as it stood when the question after `step` was asked."""
        if step in self._frames:
            return self._frames[step]
        moves, problem = self._moves[: self.session.moves_until(step)], self.session.problem
        self._race = self._race or Race(problem.table, problem.pool, self.session.race.settings)
        self._race.go_to(moves)
        return self._race.snapshot()
