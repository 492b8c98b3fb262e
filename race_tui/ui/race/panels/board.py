"""The panels that racing, answering and replay share, and where each one stands."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from race_tui.race.knowledge import value_columns
from race_tui.race.ranking import Question
from race_tui.table.table import TextColumn
from race_tui.ui.dialogs import Page
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.panels.ask import AskPanel
from race_tui.ui.race.panels.details import ModelDetails
from race_tui.ui.race.panels.models import ModelList
from race_tui.ui.race.panels.questions import QuestionPanel
from race_tui.ui.race.panels.recent import RecentPanel, pace
from race_tui.ui.race.panels.row import notes_page, row_lines
from race_tui.ui.race.panels.standing import EndingPanel, StandingPanel
from race_tui.ui.widgets.heading import Heading
from race_tui.ui.widgets.line_list import LineList

Job = Literal["watching", "replaying", "answering", "reading"]
"""What the person is doing, which decides the layout. Reading is answering about long texts."""

_FEW_MODELS = 10
_LONG_TEXT = 80
_PANELS = "Next panel. A highlighted model shows its rules, its mistakes and its rivals"


def answering_job(frame: Frame) -> Job:
    """The row gets a column of its own when it holds long texts, or the models need little room."""
    texts = (c.texts[:200] for c in frame.snapshot.table.columns if isinstance(c, TextColumn))
    has_long_texts = any(len(text) > _LONG_TEXT for column in texts for text in column)
    return "reading" if has_long_texts or len(frame.snapshot.pool) <= _FEW_MODELS else "answering"


class Board(Vertical):
    """Draws frames. It changes no session: the widgets around it add the commands that do."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "panel(1)", "models", tooltip=_PANELS),
        Binding("shift+tab", "panel(-1)", show=False),
        Binding("v", "row", "row", tooltip="Give the question's row the whole screen, or go back"),
        Binding("i", "notes", "notes", tooltip="See how the table was read"),
        Binding("escape", "back", "back", tooltip="Go back"),
    ]
    DEFAULT_CSS = """
    Board > Horizontal { height: 1fr; }
    Board #left { width: 50%; }
    Board.reading #left { width: 46%; max-width: 72; }
    Board ModelList, Board QuestionPanel, Board AskPanel, Board EndingPanel { height: 1fr; }
    Board.reading ModelList { height: auto; max-height: 50%; }
    Board AskPanel { height: 2fr; }
    Board RecentPanel { height: 7; }
    Board.tall RecentPanel, Board.replaying RecentPanel { height: 9; }
    """

    def __init__(self, frame: Frame, job: Job, ask: AskPanel | None = None) -> None:
        super().__init__(classes=job)
        self.frame, self._job, self._ask = frame, job, ask
        self.models, self.details = ModelList(classes="panel"), ModelDetails()
        self.recent, self.ending = RecentPanel(), EndingPanel()
        self._heading, self._standing, self._ranked = Heading(), StandingPanel(), QuestionPanel()
        self.questions = self._ranked.questions
        self._left, self._right = Vertical(id="left"), Vertical()
        self.on_models = False
        """Whether a model's details stand in place of the right column."""
        self.is_asking = False
        """Whether the ask panel is in use."""
        self.is_correcting = False
        self._wants_whole_row = False

    def compose(self) -> ComposeResult:
        ask = [] if self._ask is None else [self._ask]
        columns: dict[Job, tuple[Sequence[Widget], Sequence[Widget]]] = {
            "watching": ([], [*ask, self._ranked, self.recent]),
            "replaying": ([], [self.recent, self._ranked]),
            "answering": ([self.recent], [*ask, self._ranked]),
            "reading": ([self._ranked], [*ask, self.recent]),
        }
        left, right = columns[self._job]
        yield self._heading
        with Horizontal():
            with self._left:
                yield from (self.models, self._standing, *left)
            with self._right:
                yield from (self.ending, *right)
            yield self.details

    def on_mount(self) -> None:
        self.show(self.frame)
        for notice in self.frame.notices:
            self.notify(notice, severity="warning", markup=False)

    @property
    def question(self) -> Question | None:
        """The highlighted one."""
        return None if self.frame.has_ended else self.questions.question

    def show(self, frame: Frame, rank: int = 0) -> None:
        self.frame = frame
        self._heading.show(frame.title, _status(frame))
        self.models.show(frame, keep_model=self.on_models)
        self._standing.show_frame(frame)
        self._ranked.show(frame, rank)
        self.recent.show_frame(frame, as_story=self._job == "replaying")
        self.ending.show(frame)
        self._follow_question()
        self.show_panels()

    def show_panels(self) -> None:
        """Show the panels that the present state calls for, and keep the focus among them."""
        has_ended, is_alone = self.frame.has_ended, self._is_row_alone
        is_tall = self.app.size.height >= 32
        self.set_class(is_tall, "tall")
        self.details.display, self._right.display = self.on_models, not self.on_models
        self._left.display = self.on_models or not is_alone
        self.ending.display = has_ended and not is_alone
        self._ranked.display = not has_ended and not is_alone
        has_room = is_tall or self._job == "replaying" or not (self.is_asking or has_ended)
        self.recent.display = has_room and not is_alone
        if self._ask is not None:
            self._ask.display = self.is_asking
        if self.on_models:
            self.details.show(self.frame, self.models.model)
        elif not (self._ask is not None and self.is_asking and self._ask.prompt.is_typing):
            self.screen.set_focus(self._home, scroll_visible=False)
        self.refresh_bindings()

    def highlight(self, row_number: int, column: str) -> None:
        """Move the cursor to the question on a cell."""
        snapshot = self.frame.snapshot
        position = [each.name for each in value_columns(snapshot.table)].index(column)
        self.questions.set_count(
            self.questions.count, snapshot.ranking.rank_of(row_number, position)
        )
        self._follow_question()

    def show_playback(self, state: str) -> None:
        self.recent.border_subtitle = state

    def leave_models(self) -> None:
        self.on_models = False
        self.show_panels()

    def focus_home(self) -> None:
        if not self.on_models:
            self.screen.set_focus(self._home, scroll_visible=False)

    def on_resize(self) -> None:
        self.show_panels()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.screen.focused:
            self._follow_focus()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.questions:
            self._follow_question()
        elif message.source is self.models:
            self.details.show(self.frame, self.models.model)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.on_models or self._is_row_alone
        return action != "row" or self.question is not None

    def action_panel(self, step: int) -> None:
        order = [self._home, self.models, *self.details.tab_order]
        at = order.index(self.screen.focused) if self.screen.focused in order else 0
        self.screen.set_focus(order[(at + step) % len(order)], scroll_visible=False)
        self._follow_focus()

    def action_back(self) -> None:
        self._wants_whole_row &= self.on_models
        self.leave_models()

    def action_row(self) -> None:
        if self.is_asking:
            self._wants_whole_row = not self._wants_whole_row
            self.leave_models()
        elif (question := self.question) is not None:
            table, cell = self.frame.snapshot.table, (question.row_number, question.column)
            page = Page(f"Row {question.row}", lambda w: row_lines(table, *cell, w), key="v")
            self.app.push_screen(page)

    def action_notes(self) -> None:
        self.app.push_screen(notes_page(self.frame))

    @property
    def _is_row_alone(self) -> bool:
        return self.is_asking and (self._wants_whole_row or self.is_correcting)

    @property
    def _home(self) -> Widget:
        if self._ask is not None and self._is_row_alone:
            return self._ask.row
        return self.ending if self.frame.has_ended else self.questions

    def _follow_focus(self) -> None:
        on_models = self.screen.focused in (self.models, *self.details.tab_order)
        if on_models != self.on_models:
            self.on_models = on_models
            self.show_panels()

    def _follow_question(self) -> None:
        question = self.question
        self.models.mark(question.separates if question else ())
        self._ranked.follow_cursor()


def _status(frame: Frame) -> str:
    snapshot, budget = frame.snapshot, frame.snapshot.settings.budget
    step = f"step {snapshot.step:,}" + ("" if budget is None else f" of {budget:,}")
    return f"{step} · {pace(frame) or f'{snapshot.open_cells:,} open cells'}"
