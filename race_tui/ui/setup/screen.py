"""The set-up screen: it holds the draft, and goes from question to question."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from race_tui.options.declaring import Given
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.ui.goals import Goal
from race_tui.ui.navigation import AppScreen, ScreenMaker, StartRace, progress_lines
from race_tui.ui.setup import pages
from race_tui.ui.setup.draft import Draft
from race_tui.ui.setup.editing import Editor
from race_tui.ui.setup.preparer import Prepared, Preparer, Preview, preview
from race_tui.ui.task import Refusal, Task
from race_tui.ui.widgets.menu import Act, Entry, Menu
from race_tui.ui.widgets.spans import Span, content
from race_tui.ui.widgets.text_lines import ScrollingText

Found = TypeVar("Found")

_ABOUT = (
    "Say which table, which column to predict, and when to stop. Everything else is under More. "
    "Nothing is saved until the race starts."
)


class Step(IntEnum):
    """The three questions."""

    FILE = 1
    LABEL = 2
    GOAL = 3


def setup_screen(given: Given, progress: Progress) -> ScreenMaker:
    """`given` holds the options that the command has stated already."""
    return partial(SetupScreen, Draft(given))


class SetupScreen(AppScreen):
    """Leads from a file to a running race, and then gives way to it."""

    AUTO_FOCUS = "Input"
    TERMS: ClassVar[Mapping[str, str]] = {"Set-up": _ABOUT}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+o", "more", "options", tooltip="Show every option"),
        Binding("shift+down", "scroll(3)", show=False, tooltip="Scroll the lower panel down"),
        Binding("shift+up", "scroll(-3)", show=False, tooltip="Scroll the lower panel up"),
    ]
    DEFAULT_CSS = """
    SetupScreen #question { height: 1fr; }
    SetupScreen #note { max-height: 7; margin: 0 1 1 1; }
    SetupScreen #about { margin: 0 1; }
    SetupScreen ScrollingText { height: auto; max-height: 42%; }
    """

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = self._first = draft
        self._step, self._shows_more, self._has_started = Step.FILE, False, False
        self._preparer, self._work = Preparer(), Task(self, self._show_progress)
        self._preview: Preview | None = None
        self._prepared: Prepared | None = None
        self._menu = Menu()
        self._note, self._about = Static(id="note"), Static(id="about")
        self._box = Vertical(self._note, self._menu, self._about, id="question", classes="panel")
        self._beside = ScrollingText(classes="panel")
        self.body += [self._box, self._beside]

    def on_mount(self) -> None:
        self._go_to(Step.FILE)

    def on_screen_resume(self) -> None:
        if self._has_started and self.is_active:  # The start was refused.
            self._go_to(Step.GOAL)

    def on_line_list_highlighted(self) -> None:
        entry = self._menu.entry
        self._about.display = bool(entry and entry.about)
        self._about.update(content([Span(entry.about if entry else "", "muted")]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "more":
            return self._step != Step.FILE and not self._shows_more
        return super().check_action(action, parameters)

    def way_back(self) -> Act | None:
        if self._step == Step.FILE:
            return super().way_back()
        return partial(self._go_to, self._step if self._shows_more else Step(self._step - 1))

    def action_more(self) -> None:
        self._go_to(self._step, more=True)

    def action_scroll(self, lines: int) -> None:
        self._beside.scroll_relative(y=lines, animate=False)

    def _change(self, draft: Draft, step: Step | None = None) -> None:
        self.draft = draft
        self._go_to(step or self._step, more=self._shows_more)

    def _take_file(self, data: str) -> None:
        """What was chosen for another table is dropped. What the command stated stays."""
        if data != self.draft.data:
            self.draft = self._first.with_data(data)
            self._preview = self._prepared = None
        self._go_to(Step.LABEL)

    @property
    def _editor(self) -> Editor:
        known: dict[str, Sequence[str]] = {}
        if self._preview:
            known["COLUMN"] = self._preview.grid.header
        if self._prepared:
            problem = self._prepared.problem
            known |= {"CLASS": problem.table.classes, "MODEL": problem.pool.names}
        return Editor(self.draft, self._change, self.app, known)

    @property
    def _more(self) -> Entry:
        about = "own models, metric, …"
        return Entry("More…", about, self.action_more, tone="accent")

    def _go_to(self, step: Step, *, more: bool = False) -> None:
        self._step, self._shows_more, self._has_started, draft = step, more, False, self.draft
        self._work.cancel()
        self._menu.type("")
        title = "Set up a race" + ("" if step == Step.FILE else f" · {Path(draft.data).name}")
        self.show_heading(title, f"question {step} of {len(Step)}")
        if more:
            done = Entry("Done", "", self.action_back, tone="accent")
            self._show(pages.more_options(self._editor, self._prepared, [done]))
        elif step == Step.FILE:
            self._show(pages.which_file(self._take_file))
        elif step == Step.LABEL:
            self._find(lambda progress: preview(draft), self._ask_label)
        else:
            self._find(partial(self._preparer.prepare, draft), self._ask_goal)

    def _find(self, work: Callable[[Progress], Found], then: Callable[[Found], None]) -> None:
        """Work on the engine thread, behind a progress bar. A refusal becomes a question."""
        self._show(pages.Question("", (), "", lambda width: (), note="Reading"))
        self._show_progress("Reading", 0, 1)
        self._work.run(work, then, self._ask_way_out)

    def _show_progress(self, task: str, done: int, total: int) -> None:
        if not self._box.border_title:
            self._note.update(content(*progress_lines(task, done, total)))

    def _ask_label(self, found: Preview) -> None:
        self._preview = found
        self._show(pages.which_label(self._editor, found, partial(self._change, step=Step.GOAL)))

    def _ask_goal(self, found: Prepared) -> None:
        """The forecasts follow one by one, so that the start never waits for them all."""
        self._prepared, forecasts = found, dict[Goal, str]()
        page = partial(pages.how_long, self._editor, found, forecasts, self._start, self._more)

        def take(goal: Goal, answers: str) -> None:
            forecasts[goal] = answers
            self._menu.reword(page().entries)

        self._show(page())
        for goal in pages.GOALS if found.verdict.status.is_asking else ():
            forecast = partial(self._preparer.forecast, goal)
            self._work.run(forecast, partial(take, goal), replaces=False)

    def _ask_way_out(self, error: Refusal) -> None:
        if not isinstance(error, InputError):
            raise error
        again = Entry("Read again", "after mending the file", partial(self._go_to, self._step))
        self._show(pages.refusal(self._editor, error, [again, self._more]))

    def _show(self, page: pages.Question) -> None:
        self._box.border_title = content([Span(page.title, "strong")])
        self._note.display = bool(page.note)
        self._note.update(content([Span(page.note, "warning")]))
        # The input keeps the focus while it waits, so that it is ready for the next page.
        self._menu.styles.opacity = 1 if page.title else 0
        self._menu.input.placeholder = page.hint
        self._menu.offer(page.entries, page.cursor)
        self._beside.display = bool(page.panel_title)
        self._beside.border_title = content([Span(page.panel_title, "strong")])
        self._beside.show(page.panel)
        self.refresh_bindings()

    def _start(self, draft: Draft) -> None:
        self._has_started = True
        self._work.cancel()
        self._menu.offer(())  # A second enter must not start a second race.
        self.post_message(StartRace(partial(self._preparer.start, draft), is_set_up=True))
