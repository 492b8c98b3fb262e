"""The panels of the set-up screen. They show what they are given, and decide nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical, VerticalScroll
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Static

from race_tui.session.spec import command_line
from race_tui.table.formats.datasets import BUILT_IN
from race_tui.ui.engine_thread import Progressed
from race_tui.ui.setup.draft import Draft
from race_tui.ui.setup.files import FilePicker
from race_tui.ui.setup.page import EntryList, StepPage
from race_tui.ui.setup.steps import SetupStep, StepBar
from race_tui.ui.waiting import progress_lines
from race_tui.ui.widgets.heading import Heading
from race_tui.ui.widgets.spans import Span, content
from race_tui.ui.widgets.text_lines import TextLines

_WIDE = 120
_SECONDS_BEFORE_A_BAR = 0.15
"""Quicker work leaves the page in place, so that nothing flickers."""


class SetupView(Vertical):
    """The steps on top and the command below. Between them: the files, a page or a progress bar."""

    DEFAULT_CSS = """
    SetupView FilePicker, SetupView #page, SetupView #progress { height: 1fr; }
    SetupView EntryList { height: 1fr; }
    SetupView #about { height: 6; }
    SetupView.wide #page { layout: horizontal; }
    SetupView.wide EntryList { width: 3fr; }
    SetupView.wide #about { width: 2fr; height: 1fr; }
    SetupView #fault { height: auto; max-height: 40%; border: round $warning; }
    SetupView #fault Static, SetupView #command { padding: 0 1; }
    SetupView #progress { content-align: center middle; text-align: center; }
    SetupView #command { height: auto; max-height: 5; }
    """

    def __init__(self, take_file: Callable[[str], object]) -> None:
        super().__init__()
        self.entries = EntryList()
        self.is_refused = False
        self._heading, self._steps = Heading(), StepBar()
        self._picker = FilePicker("Which table?", "", take_file, list(BUILT_IN))
        self._about, self._fault = TextLines(), Static()
        self._about_panel = VerticalScroll(self._about, id="about", classes="panel")
        self._fault_panel = VerticalScroll(self._fault, id="fault", classes="panel")
        self._page = Container(self.entries, self._about_panel, id="page")
        self._progress = Static(id="progress", classes="panel")
        self._command = Static(id="command", classes="panel")
        self._bar_timer: Timer | None = None

    def compose(self) -> ComposeResult:
        self._command.border_title = "The same from a shell"
        self._fault_panel.border_title = "Before it can go on"
        self._progress.border_subtitle = "esc stops it"
        yield from (self._heading, self._steps, self._picker, self._fault_panel, self._page)
        yield from (self._progress, self._command)

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _WIDE, "wide")

    def on_line_list_highlighted(self) -> None:
        self._about.show(self.entries.entry.about_lines)
        self._about_panel.scroll_home(animate=False)

    def show_step(self, step: SetupStep) -> None:
        self._steps.show(step)
        self._command.border_subtitle = "" if step == SetupStep.FILE else "c copies it whole"
        if step == SetupStep.FILE:
            self._show_only(self._picker)
            self.screen.set_focus(self._picker.input)
        elif self._picker.display:
            self._show_only(self._progress)
            self.screen.set_focus(None)

    def show_draft(self, draft: Draft) -> None:
        spec = draft.spec
        self._heading.show(" · ".join(filter(None, ["Set up a race", spec.data])))
        shown = spec if spec.data else replace(spec, data="FILE")
        self._command.update(content([Span(command_line(shown, draft.save))]))

    def show_progress(self, progress: Progressed) -> None:
        self._progress.update(content(*progress_lines(progress)))
        if self._bar_timer is None and not self._progress.display:
            show = partial(self._show_only, self._progress)
            self._bar_timer = self.set_timer(_SECONDS_BEFORE_A_BAR, show)

    def show_page(self, page: StepPage, cursor: int) -> None:
        was_hidden = not self._page.display
        self._show_only(self._page)
        self.is_refused = self._fault_panel.display = bool(page.fault)
        self._about_panel.display = not page.fault
        self._fault.update(content(*([Span(line)] for line in page.fault.split("\n"))))
        self.entries.border_title = page.title
        self.entries.show(page.entries, cursor)
        self._about.show(self.entries.entry.about_lines)
        if was_hidden:
            self.screen.set_focus(self.entries)

    def _show_only(self, shown: Widget) -> None:
        if self._bar_timer is not None:
            self._bar_timer.stop()
            self._bar_timer = None
        for widget in (self._picker, self._fault_panel, self._page, self._progress):
            widget.display = widget is shown
