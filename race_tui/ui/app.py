"""The app: it opens the first screen and every race, and closes their sessions at its end."""

from functools import partial
from typing import TYPE_CHECKING

from race_tui.support.progress import Progress
from race_tui.ui.navigation import Opener, ScreenMaker, StartRace, Waiting
from race_tui.ui.shell import ShellApp, run_app

if TYPE_CHECKING:
    from race_tui.session.session import Session
    from race_tui.ui.race.writer import SessionWriter

_TERMS = {
    "Bar": "Some cells are open, so a model's score is a range. The thin line is certain, the "
    "thick part is likely, and ● is the estimate.",
    "Leader ★": "The model to take if you stop now. Under “best” is each "
    "model's estimated chance of turning out best.",
    "Undominated": "Still in the race. A model is out (✗) once one other does better whatever the "
    "open cells hold, even if their bars overlap.",
    "E and J": "E is 1 if an answer may narrow the leader's bar. J counts the rivals against which "
    "it may strengthen the leader's case.",
    "Confident": "Rows drawn at random have shown, as surely as you asked, that the leader is best "
    "or close to it. An estimate ends no race.",
    "Proven": "No model can beat the winner on this table, whatever is still open.",
}


class RaceApp(ShellApp):
    """Starts at `first`. If that cannot open, its error ends the app and reaches the command."""

    TERMS = _TERMS

    def __init__(self, first: Opener | StartRace) -> None:
        super().__init__()
        self._first = partial(self._race, first) if isinstance(first, StartRace) else first
        self._writers: list[SessionWriter] = []

    def on_mount(self) -> None:
        self.push_screen(Waiting(self._first))

    def on_unmount(self) -> None:
        self.engine.close()
        for writer in self._writers:
            writer.session.close()

    def on_start_race(self, race: StartRace) -> None:
        self.push_screen(Waiting(partial(self._race, race), closes_others=race.is_set_up))

    def last_session(self) -> "Session | None":
        """For after the app has ended. An answer refused while it was closing is raised here."""
        for writer in self._writers:
            writer.raise_unseen()
        last = max(self._writers, key=lambda writer: writer.used_at, default=None)
        return last.session if last else None

    def _race(self, race: StartRace, progress: Progress) -> ScreenMaker:
        # These are imported on the engine thread, so that the first frame does not wait.
        from race_tui.ui.race.screens.answering import AnsweringScreen
        from race_tui.ui.race.screens.simulation import SimulationScreen
        from race_tui.ui.race.writer import SessionWriter

        self._writers.append(writer := SessionWriter(race.start(progress)))
        if writer.session.oracle == "simulated":
            return partial(SimulationScreen, writer, writer.frame(), is_demo=race.is_demo)
        return partial(AnsweringScreen, writer, writer.frame(), shows_notes=not race.is_set_up)


def show(first: Opener | StartRace) -> "Session | None":
    """Run the app. The session that was last raced in is closed, and no thread touches it."""
    run_app(app := RaceApp(first))
    return app.last_session()
