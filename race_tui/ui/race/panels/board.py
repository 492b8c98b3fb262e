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
from race_tui.ui.race.afterwork import Afterwork
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.playback import Playback
from race_tui.ui.race.panels.ask import AskPanel
from race_tui.ui.race.panels.details import ModelDetails
from race_tui.ui.race.panels.models import ModelList
from race_tui.ui.race.panels.questions import QuestionList
from race_tui.ui.race.panels.recent import RecentPanel, pace
from race_tui.ui.race.panels.row import notes_page, row_lines
from race_tui.ui.race.panels.standing import EndingPanel, StandingPanel
from race_tui.ui.race.panels.why import Subject, WhyPanel, explanation_page
from race_tui.ui.widgets.heading import Heading
from race_tui.ui.widgets.line_list import LineList

Job = Literal["watching", "replaying", "answering", "reading"]
"""What the person is doing, which decides the layout. Reading gives the row a whole column."""

_FEW_MODELS = 10
_LONG_TEXT = 80
_TALL = 32
_PANELS = "Next panel. A highlighted model shows its mistakes, its rules and its rivals"
_EXPLAIN = "Explain the question: E and J by rival, and what each answer would do"


def answering_job(frame: Frame) -> Job:
    return (
        "reading"
        if _has_long_texts(frame) or len(frame.snapshot.pool) <= _FEW_MODELS
        else "answering"
    )


def _has_long_texts(frame: Frame) -> bool:
    texts = (c.texts[:200] for c in frame.snapshot.table.columns if isinstance(c, TextColumn))
    return any(len(text) > _LONG_TEXT for column in texts for text in column)


class Board(Vertical):
    """Draws frames. It changes no session: the widgets around it add the commands that do."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x,ctrl+x", "explain", "explain", tooltip=_EXPLAIN),
        Binding("tab", "panel(1)", "models", tooltip=_PANELS),
        Binding("shift+tab", "panel(-1)", show=False),
        Binding("v,ctrl+o", "row", "row", tooltip="Give the row the whole screen, or go back"),
        Binding("d", "duel", "head to head", False, tooltip="Set a model against a rival, by rows"),
        Binding("z", "zoom", "zoom", False, tooltip="Show the whole of every bar, or zoom back in"),
        Binding("i", "notes", "notes", False, tooltip="See how the table was read"),
        Binding("escape", "back", "back", tooltip="Go back"),
    ]
    DEFAULT_CSS = """
    Board > Horizontal { height: 1fr; }
    Board #left { width: 50%; }
    Board.reading #left { width: 46%; max-width: 72; }
    Board ModelList, Board QuestionList, Board EndingPanel { height: 1fr; }
    Board.reading ModelList { height: auto; max-height: 50%; }
    Board AskPanel { height: 2fr; }
    Board WhyPanel, Board RecentPanel { height: 6; }
    Board.tall WhyPanel { height: 11; }
    Board.tall RecentPanel { height: 8; }
    Board.watching WhyPanel { height: 10; }
    Board.replaying WhyPanel { height: 2fr; }
    """

    def __init__(self, frame: Frame, job: Job, ask: AskPanel | None = None) -> None:
        super().__init__(classes=job)
        self.frame, self._job, self._ask = frame, job, ask
        self.models, self.details = ModelList(classes="panel"), ModelDetails()
        self.questions, self.ending = QuestionList(frame), EndingPanel()
        self._heading, self._standing = Heading(), StandingPanel()
        self._why, self._recent = WhyPanel(), RecentPanel()
        self._left, self._right = Vertical(id="left"), Vertical()
        self.on_models = False
        """Whether a model's details stand in place of the right column."""
        self.is_asking = False
        """Whether the ask panel is in use."""
        self.is_correcting = False
        self.shows_hints = True
        """Whether to say how likely each class is, which may sway the person."""
        self._has_long_texts = _has_long_texts(frame)
        self._wants_whole_row = self._is_playing = self._explains_asked = False
        self._subject: Subject | None = None
        self._page_work = Afterwork(self)

    def compose(self) -> ComposeResult:
        ask = [] if self._ask is None else [self._ask]
        columns: dict[Job, tuple[Sequence[Widget], Sequence[Widget]]] = {
            "watching": ([], [*ask, self._why, self.questions, self._recent]),
            "replaying": ([], [self._why, self.questions]),
            "answering": ([self._why], [*ask, self.questions, self._recent]),
            "reading": ([self.questions], [*ask, self._why, self._recent]),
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
        title = "Next questions" if self._job == "replaying" else "Questions"
        self.questions.show(frame, rank, title)
        self._recent.show_frame(frame)
        self.ending.show(frame)
        self._explains_asked = self._job == "replaying" and bool(frame.recent)
        self.follow_question()
        self.show_panels()

    def show_panels(self) -> None:
        """Show the panels that the present state calls for, and keep the focus among them."""
        has_ended, is_alone = self.frame.has_ended, self._is_row_alone
        is_tall = self.app.size.height >= _TALL
        self._standing.show_frame(self.frame, is_brief=self.is_asking and not is_tall)
        self.set_class(is_tall, "tall")
        self.details.display, self._right.display = self.on_models, not self.on_models
        self._left.display = self.on_models or not is_alone
        self.ending.display = has_ended and not is_alone
        self.questions.display = not has_ended and not is_alone
        is_watched = self._job in ("watching", "replaying") and not self.is_asking
        has_room = (
            is_tall
            or self._job == "answering"
            or (self._job == "reading" and not self._has_long_texts)
        )
        self._why.display = self._subject is not None and not is_alone and (has_room or is_watched)
        self._recent.display = not is_alone and (is_tall or (is_watched and not has_ended))
        if self._ask is not None:
            self._ask.display = self.is_asking
        if self.on_models:
            self.details.show(self.frame, self.models.model)
        elif not (self._ask is not None and self.is_asking and self._ask.prompt.is_typing):
            self.screen.set_focus(self._home, scroll_visible=False)
        self.refresh_bindings()

    def follow_question(self) -> None:
        """Mark the highlighted question's rivals, and explain it or the one that was asked."""
        frame, question, self._subject = self.frame, self.question, None
        self.models.mark(question.separates if question and not self._is_playing else ())
        if self._explains_asked:
            step = frame.recent[-1]
            self._subject = Subject(frame, step.answer.row, step.answer.column, step)
        elif question is not None:
            is_mine = self._job in ("answering", "reading") or self.is_asking
            self._subject = Subject(
                frame, question.row, question.column, None, is_mine, self.shows_hints
            )
        if self._is_playing:
            self._why.narrate(self._subject, frame)
        elif self._subject is not None:
            self._why.explain(self._subject)

    def highlight(self, row_number: int, column: str) -> None:
        """Move the cursor to the question on a cell."""
        snapshot = self.frame.snapshot
        position = [each.name for each in value_columns(snapshot.table)].index(column)
        self.questions.set_count(
            self.questions.count, snapshot.ranking.rank_of(row_number, position)
        )
        self.follow_question()

    def show_playback(self, playback: Playback) -> None:
        self._recent.border_subtitle = playback.state if playback.can_play else ""
        if playback.is_playing != self._is_playing:
            self._is_playing = playback.is_playing
            self.follow_question()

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
            self._explains_asked = False
            self.follow_question()
        elif message.source is self.models:
            self.details.show(self.frame, self.models.model)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.on_models or self._is_row_alone
        return action not in ("row", "explain") or self._subject is not None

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
        elif (subject := self._subject) is not None:
            table = self.frame.snapshot.table
            cell = table.row_ids.index(subject.row), subject.column
            page = Page(f"Row {subject.row}", lambda w: row_lines(table, *cell, w), key="v")
            self.app.push_screen(page)

    def action_explain(self) -> None:
        if self._subject is not None:
            self.app.push_screen(explanation_page(self._subject, self._page_work))

    def action_duel(self) -> None:
        self.screen.set_focus(self.details.rivals, scroll_visible=False)
        self._follow_focus()

    def action_zoom(self) -> None:
        self.models.is_zoomed = not self.models.is_zoomed
        self.models.show(self.frame, keep_model=True)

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


def _status(frame: Frame) -> str:
    snapshot, budget = frame.snapshot, frame.snapshot.settings.budget
    step = f"step {snapshot.step:,}" + ("" if budget is None else f" of {budget:,}")
    return f"{step} · {pace(frame) or f'{snapshot.open_cells:,} open cells'}"
