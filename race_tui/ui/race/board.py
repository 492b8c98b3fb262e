"""The panels that racing, answering and replay share. Subclasses add the controls."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from race_tui.race.ranking import Question
from race_tui.table.summary import limits_advice
from race_tui.ui.race import wording
from race_tui.ui.race.app import RaceScreen
from race_tui.ui.race.dialogs import Page
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.model_details import ModelDetails
from race_tui.ui.race.model_list import ModelList
from race_tui.ui.race.question_list import QuestionList, effects
from race_tui.ui.race.row import row_lines
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, content

_LEFT_SHARE = 0.45
_PANELS = "Next panel. A highlighted model shows its rules and its bounds against each rival"
NEXT_PANEL = Binding("tab", "panel(1)", "models", tooltip=_PANELS, priority=True)


class Board(RaceScreen, inherit_bindings=False):
    AUTO_FOCUS = ""
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        NEXT_PANEL,
        Binding("shift+tab", "panel(-1)", show=False, priority=True),
        Binding("v", "row", "row", tooltip="Give the question's row the whole screen, or go back"),
        Binding("i", "notes", "notes", tooltip="See how the table was read"),
        *RaceScreen.BINDINGS,
    ]
    DEFAULT_CSS = """
    Board #body { height: 1fr; }
    Board #left { width: 45%; }
    Board ModelList, Board QuestionList { height: 1fr; }
    Board #questions { height: 1fr; }
    Board #effects { height: 2; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    Board.-tall #effects { height: 3; border-top: solid $foreground 20%; }
    Board.-short #standing { min-height: 6; }
    Board #standing { height: auto; padding: 0 1; }
    Board #finish { height: 1fr; padding: 0 1; }
    Board #recent { height: 7; padding: 0 1; }
    Board.-tall #recent { height: 10; }
    """

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame
        self.models, self.questions, self.details = ModelList(), QuestionList(), ModelDetails()
        self.recent = Static(id="recent", classes="panel")
        self.models.add_class("panel")
        self._heading, self._effects = Static(id="heading"), Static(id="effects")
        self._verdict = Static()
        self._standing = Static(id="standing", classes="panel")
        self._ranked = Vertical(self.questions, self._effects, id="questions", classes="panel")
        self._finish = VerticalScroll(self._verdict, id="finish", classes="panel")
        self._model_panels, self._race_panels = Vertical(id="left"), Vertical()
        self.on_models = False
        """Whether a model's details stand in place of the questions."""

    def compose(self) -> ComposeResult:
        self._standing.border_title = "Undominated: still in the race"
        yield self._heading
        with Horizontal(id="body"):
            with self._model_panels:
                yield from (self.models, self._standing, *self.below_models())
            with self._race_panels:
                yield from (self._ranked, self._finish, *self.below_questions())
            yield self.details
        yield from self.below_both()
        yield KeyFooter()

    def below_models(self) -> list[Widget]:
        return []

    def below_questions(self) -> list[Widget]:
        return [self.recent]

    def below_both(self) -> list[Widget]:
        return []

    def finish_keys(self) -> list[tuple[str, str]]:
        """What to do next, by key."""
        return [("tab", "look at the models and their rules")]

    def recent_lines(self) -> list[Line]:
        return wording.recent(self.frame, self.text_width(left=self.recent in self.below_models()))

    def text_width(self, *, left: bool) -> int:
        """Inside a panel. It is known before the panel is laid out."""
        width = self.app.size.width
        return (int(width * _LEFT_SHARE) if left else width - int(width * _LEFT_SHARE)) - 4

    def on_mount(self) -> None:
        self.show(self.frame)
        self.watch(self, "focused", self._follow_focus, init=False)
        for notice in self.frame.notices:
            self.app.warn(notice)

    @property
    def has_ended(self) -> bool:
        return self.frame.snapshot.status != "running"

    @property
    def question(self) -> Question | None:
        return None if self.has_ended else self.questions.question

    @property
    def alone(self) -> Widget | None:
        """What has the focus while the panels below the questions fill the screen."""
        return None

    def show(self, frame: Frame, rank: int = 0) -> None:
        self.frame, snapshot = frame, frame.snapshot
        self.models.show(snapshot, keep_model=self.on_models)
        self.questions.show(snapshot, rank)
        self._ranked.border_title = f"Questions, best first: {len(snapshot.ranking):,}"
        skipped = len(snapshot.skipped)
        self._ranked.border_subtitle = f"{skipped:,} skipped" if skipped else ""
        self._standing.border_subtitle = content(wording.progress(snapshot))
        self._finish.border_title = "Winner" if snapshot.winner else "Stopped"
        if self.has_ended:
            self._verdict.update(content(*wording.finish(frame, self.finish_keys())))
        self._draw_to_width()
        self.show_question()
        self._arrange()
        if not self.on_models:
            self.set_focus(self._home)

    def show_question(self) -> None:
        question = self.question
        self.models.mark(question.separates if question else ())
        if question is not None:
            lines = effects(self.frame.snapshot, question, self.text_width(left=False))
            self._effects.update(content(*lines), layout=False)

    def on_resize(self) -> None:
        self._draw_to_width()
        self.show_question()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.questions:
            self.show_question()
        elif message.source is self.models:
            self.details.show(self.frame.snapshot, self.models.model)

    def tab_order(self) -> list[Widget]:
        return [self._home, self.models, self.details.about, self.details.pairs]

    def action_panel(self, step: int) -> None:
        order = self.tab_order()
        at = order.index(self.focused) if self.focused in order else 0
        self.set_focus(order[(at + step) % len(order)])

    def leave_models(self) -> None:
        self.set_focus(self._home)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "row":
            return not self.has_ended
        return (action == "back" and self.on_models) or super().check_action(action, parameters)

    def action_back(self) -> None:
        if self.on_models:
            self.leave_models()
        else:
            super().action_back()

    def action_row(self) -> None:
        if (question := self.question) is None:
            return
        lines = row_lines(self.frame.snapshot.table, question, self.size.width - 5)
        self.app.push_screen(Page(f"Row {question.row}", lines))

    def action_notes(self) -> None:
        lines: list[Line] = [[Span(self.frame.title, "strong")], []]
        lines += [[Span("• ", "accent"), Span(note)] for note in self.frame.notes]
        if advice := limits_advice(self.frame.snapshot.table):
            lines += [[], *([Span(line, "warning")] for line in advice)]
        lines += [
            [],
            [Span("To change any of this, quit and see the options in race-tui ask --help.")],
            [Span("Every answer is saved at once, so you can quit at any time and resume.")],
            [Span(str(self.frame.path), "muted")],
            [],
            [Span("Press "), Span("enter", "accent"), Span(" for the race. i brings this back.")],
        ]
        self.app.push_screen(Page("How the table was read", lines))

    @property
    def _home(self) -> Widget:
        return self._finish if self.has_ended else self.alone or self.questions

    def _follow_focus(self, focused: Widget | None) -> None:
        if focused is not None:
            self.on_models = focused in (self.models, self.details.about, self.details.pairs)
            self._arrange()

    def _arrange(self) -> None:
        self.details.display, self._race_panels.display = self.on_models, not self.on_models
        self._finish.display = self.has_ended
        self._ranked.display = not self.has_ended and self.alone is None
        self._model_panels.display = self.on_models or self.alone is None
        if self.on_models:
            self.details.show(self.frame.snapshot, self.models.model)
        self.refresh_bindings()

    def _draw_to_width(self) -> None:
        heading = wording.race_heading(self.frame, self.app.size.width - 2)
        self._heading.update(content(heading), layout=False)
        lines = wording.standing(self.frame.snapshot, self.text_width(left=True))
        self._standing.update(content(*lines))
        self.recent.update(content(*self.recent_lines()))
