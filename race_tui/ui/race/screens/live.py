"""A running race: it turns keys into changes of the session, and draws the frames that result."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import OptionList

from race_tui.models.importing.saving import export_model
from race_tui.models.pool import Pool
from race_tui.race.moves import Move
from race_tui.race.snapshot import Snapshot
from race_tui.session.endings import kept_model
from race_tui.session.predicting import predict_rows
from race_tui.session.reports import story
from race_tui.session.reports.report import write_report
from race_tui.session.session import Session
from race_tui.support.files import REPORT_ENDINGS, require_new, stem_of, typed_path, unused_paths
from race_tui.table.write import write_grid
from race_tui.ui.dialogs import TextDialog
from race_tui.ui.files import FileDialog
from race_tui.ui.help import in_palette
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Reply
from race_tui.ui.race.screens import decisions
from race_tui.ui.race.screens.board import BoardScreen
from race_tui.ui.race.screens.replay import replay_screen
from race_tui.ui.race.writer import Change, SessionWriter
from race_tui.ui.task import Refusal, Task
from race_tui.ui.widgets.menu import Act

_OFFERS = {
    "report": "Write a report",
    "export": "Save the model",
    "predict": "Predict new rows",
    "measure": "Measure its score closely",
    "go_on": "Go on asking",
    "replay": "Replay the race",
}
_FINISH = "See the verdict so far, with its report, model and predictions"


class LiveScreen(BoardScreen):
    """The commands that do not depend on who the oracle is, and the files that an ending offers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+w", "finish", "finish", tooltip=_FINISH, priority=True),
        Binding("ctrl+g", "goal", "goal", False, tooltip="Choose how sure you need to be"),
        Binding("ctrl+l", "limits", "limits", False, tooltip="State what a column can hold"),
        *(in_palette(action, text) for action, text in _OFFERS.items()),
    ]

    def __init__(self, writer: SessionWriter, frame: Frame) -> None:
        super().__init__(frame)
        self.writer = writer
        self.requests = 0
        """How many changes are on their way."""
        self.is_finishing = False
        """Whether the ending is shown although the race could go on."""

    @property
    def main_panel(self) -> Widget:
        return self.ending if self.is_finishing else super().main_panel

    @property
    def offers(self) -> Mapping[str, str]:
        offers = {action: text for action, text in _OFFERS.items() if self.check_action(action, ())}
        return {**offers, "app.quit": "Quit"}

    def request(self, change: Change, reply: Reply | None = None) -> None:
        self.requests += 1
        work, refuse = partial(self.writer.change, change, reply), partial(self.refuse, reply)
        Task(self).run(lambda progress: work(), self._show_change, refuse, must_finish=True)

    def way_back(self) -> Act | None:
        is_at_ending = self.is_finishing and self.focused is self.home
        return self.action_finish if is_at_ending else super().way_back()

    def leave(self) -> None:
        if not self.requests:
            self.app.engine.submit(self.writer.session.close, must_finish=True)
            super().leave()

    def _show_change(self, changed: tuple[Frame, object, int]) -> None:
        self.requests -= 1
        frame, outcome, rank = changed
        self.is_finishing &= frame.snapshot is self.frame.snapshot
        self.show(frame, rank)
        if isinstance(outcome, Move):
            self.app.tell(f"Took back {story.move_text(outcome, frame.snapshot.table)}")
        elif isinstance(outcome, str):
            self.app.tell(outcome)

    def refuse(self, reply: Reply | None, error: Refusal) -> None:
        """A change was refused, and the session is as it was."""
        self.requests -= 1
        self.writer.unseen.pop(error, None)
        if reply is None:
            self.app.warn(error)

    async def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        if self.is_active:
            await self.run_action(str(message.option.id))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        snapshot = self.frame.snapshot
        match action:
            case "finish":
                return not self.frame.has_ended
            case "goal":
                return bool(snapshot.guarantee)
            case "go_on":
                return self.is_finishing or decisions.can_go_on(snapshot)
            case "limits":
                return snapshot.table.has_unbounded_cells and not snapshot.winner
            case "measure":
                return bool(decisions.margins_to_measure(self.frame.verdict))
            case "export" | "predict":
                return snapshot.pool.reads_features
        return super().check_action(action, parameters)

    def action_finish(self) -> None:
        self.is_finishing = not self.is_finishing
        self.fill_panels()

    def action_go_on(self) -> None:
        if self.frame.has_ended:
            decisions.go_on(self.app, self.frame, self.request)
        else:
            self.action_finish()

    def action_goal(self) -> None:
        decisions.choose_goal(self.app, self.frame, self.request)

    def action_measure(self) -> None:
        decisions.measure(self.app, self.frame, self.request)

    def action_limits(self) -> None:
        decisions.state_limits(self.app, self.frame, self.request)

    def action_replay(self) -> None:
        self.open(partial(replay_screen, self.frame.path, 0))

    def action_report(self) -> None:
        def accept(text: str) -> None:
            require_new(path := typed_path(text), REPORT_ENDINGS)
            self._write(path, lambda session: write_report(session, path))

        name = f"{self.frame.path.stem}.html"
        note = "One file, ending in .html or .md. It holds no cell of your table."
        self.app.push_screen(TextDialog("Write a report to", name, accept, note=note))

    def action_export(self) -> None:
        snapshot, title = self.frame.snapshot, f"Save {self.frame.verdict.leader} to"

        def accept(text: str) -> None:
            require_new(path := typed_path(text), ("",))
            self._write(path, lambda session: export_model(_model(snapshot), 0, path))

        self.app.push_screen(TextDialog(title, f"model{snapshot.pool.export_suffix}", accept))

    def action_predict(self) -> None:
        snapshot = self.frame.snapshot

        def accept(data: str) -> None:
            path = next(unused_paths(Path(data).parent, f"{stem_of(data)}-predictions", ".csv"))

            def write(session: Session) -> None:
                found = predict_rows(_model(snapshot), session.table, data)
                write_grid(path, *found.as_rows(with_columns=True))

            self._write(path, write)

        title = f"Which rows should {self.frame.verdict.leader} predict?"
        note = "A file with the same columns. The predictions go into a new file beside it."
        self.app.push_screen(FileDialog(title, note, "", accept))

    def _write(self, path: Path, write: Change) -> None:
        def change(session: Session) -> str:
            write(session)
            return f"Wrote {path.resolve()}"

        self.app.tell(f"Writing {path.name}…")
        self.request(change)


def _model(snapshot: Snapshot) -> Pool:
    return kept_model(snapshot.pool, snapshot.choice, snapshot.table, snapshot.loss)
