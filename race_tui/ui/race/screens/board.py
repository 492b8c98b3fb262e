"""What answering, simulation and replay share: the panels, their focus, and keys that only look."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from race_tui.ui.dialogs import Page
from race_tui.ui.help import in_palette
from race_tui.ui.navigation import AppScreen
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.panels.models import ModelList, model_lines
from race_tui.ui.race.panels.questions import QuestionList
from race_tui.ui.race.panels.verdict import EndingPanel, show_standing
from race_tui.ui.race.panels.why import Subject, WhyPanel
from race_tui.ui.task import Task
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.menu import Act
from race_tui.ui.widgets.spans import Span, content
from race_tui.ui.widgets.text_lines import ScrollingText, TextLines, bullets

_WHY = "Explain this question: its E and J, and what each answer would do"
_UNBOUNDED = "A blank number may be of any size, which makes a race long. ctrl+l states its limits."
_PANELS = "Go to the next panel. A highlighted model shows its range and its rules"


class BoardScreen(AppScreen):
    """The three live panels, and a main one that follows what the person is doing."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+x", "explain", "why", tooltip=_WHY, priority=True),
        Binding("tab", "panel(1)", show=False, tooltip=_PANELS),
        Binding("shift+tab", "panel(-1)", show=False),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        in_palette("notes", "See how the table was read"),
    ]
    DEFAULT_CSS = """
    BoardScreen #left { width: 50%; }
    BoardScreen #left > .panel, BoardScreen #right > .panel { height: 2fr; }
    BoardScreen #left > #standing { height: auto; min-height: 6; max-height: 45%; }
    BoardScreen #left > QuestionList.panel, BoardScreen #right > QuestionList.panel {
        height: 1fr;
        min-height: 6;
    }
    """

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame
        self.models = ModelList(classes="panel")
        self.standing = TextLines(id="standing", classes="panel")
        self.questions, self.ending = QuestionList(frame), EndingPanel()
        self.why, self.details = WhyPanel(), ScrollingText(classes="panel")
        self.main_panels: list[Widget] = [self.why, self.ending, self.details]
        self.shown: Widget = self.why
        """The one of `main_panels` that is in view."""
        self.left: list[Widget] = [self.models, self.standing]
        self.right: list[Widget] = [*self.main_panels, self.questions]

    def compose(self) -> ComposeResult:
        left, right = Vertical(*self.left, id="left"), Vertical(*self.right, id="right")
        self.body.insert(0, Horizontal(left, right))
        return super().compose()

    def on_mount(self) -> None:
        self.show(self.frame)
        for notice in self.frame.notices:
            self.app.warn(notice)

    @property
    def subject(self) -> Subject | None:
        """The question that the Why panel is about."""
        question = self.questions.question
        return None if question is None else Subject(self.frame, question.row, question.column)

    @property
    def main_panel(self) -> Widget:
        """What stands at the top right, unless a model's details do."""
        return self.ending if self.frame.has_ended else self.why

    @property
    def home(self) -> Widget | None:
        """What has the focus, unless the person has moved it."""
        if self.main_panel is self.ending:
            return self.ending.menu if self.ending.menu.display else None
        return self.questions

    @property
    def offers(self) -> Mapping[str, str]:
        """What the ending offers, by action."""
        return {}

    @property
    def status(self) -> str:
        step, budget = self.frame.snapshot.step, self.frame.snapshot.settings.budget
        return f"step {step:,}" + ("" if budget is None else f" of {budget:,}")

    def show(self, frame: Frame, rank: int = 0) -> None:
        has_just_ended, self.frame = frame.has_ended and not self.frame.has_ended, frame
        self.models.show(frame.snapshot)
        show_standing(self.standing, frame)
        self.questions.show(frame, rank)
        stays_on_models = self.focused is self.models and not has_just_ended
        self.fill_panels(self.models if stays_on_models else None)

    def fill_panels(self, focus: Widget | None = None) -> None:
        """Fill and show the panels that the present state calls for, and set the focus."""
        self.shown = main = self.details if focus is self.models else self.main_panel
        if main is self.details:
            snapshot, model = self.frame.snapshot, self.models.model
            self.details.border_title = content([Span(snapshot.pool.names[model], "strong")])
            self.details.show(lambda width: list(model_lines(snapshot, model)))
        elif main is self.ending:
            self.ending.show(self.frame, self.offers)
        elif main is self.why:
            self.fill_why()
        for panel in self.main_panels:
            panel.display = panel is main
        self.questions.display = self.main_panel is not self.ending
        problem = self.frame.problem
        task = (
            "judging outputs"
            if problem.table.item_name
            else f"predicting {problem.table.label_name}"
        )
        self.show_heading(f"{problem.name} · {task}", self.status)
        self.set_focus(focus or self.home, scroll_visible=False)
        self.refresh_bindings()

    def fill_why(self) -> None:
        if (subject := self.subject) is not None:
            self.why.explain(subject)

    def on_descendant_focus(self) -> None:
        # A click may have moved the focus.
        if (self.focused is self.models) != self.details.display:
            self.fill_panels(self.focused)

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source in (self.models, self.questions):
            self.fill_panels(self.focused)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "explain":
            return self.subject is not None
        if action == "page":
            return self._long_text is not None
        return super().check_action(action, parameters)

    def way_back(self) -> Act | None:
        return self.fill_panels if self.focused is not self.home else super().way_back()

    def action_panel(self, step: int) -> None:
        lists = [panel for panel in (self.questions, self.models) if panel.display]
        order = list(dict.fromkeys([self.home, *lists]))
        at = order.index(self.focused) if self.focused in order else 0
        self.fill_panels(order[(at + step) % len(order)])

    def action_page(self, pages: int) -> None:
        if (text := self._long_text) is not None:
            text.scroll_relative(y=pages * max(1, text.size.height - 1), animate=False)

    def action_explain(self) -> None:
        if (subject := self.subject) is not None:
            self.app.push_screen(page := Page(subject.title))
            task = Task(page, draws_first=True)
            task.run(subject.reasons, lambda reasons: page.panel.show(reasons.lines))

    def action_notes(self) -> None:
        frame = self.frame
        advice = [_UNBOUNDED] if frame.snapshot.table.has_unbounded_cells else []
        notes = [*frame.notes, *advice, f"Every answer is saved at once, in {frame.path}"]
        page = Page(f"How {frame.problem.name} was read", lambda width: bullets(notes, width))
        page.panel.border_subtitle = content([Span("enter", "accent"), Span(" goes to the race")])
        self.app.push_screen(page)

    @property
    def _long_text(self) -> ScrollingText | None:
        """The main panel's text, if it is too long for it. The page keys then turn its pages."""
        texts = (
            node for node in (self.shown, *self.shown.children) if isinstance(node, ScrollingText)
        )
        return next((text for text in texts if text.max_scroll_y), None)
