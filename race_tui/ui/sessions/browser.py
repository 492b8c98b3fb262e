"""The saved sessions, to open, replay, resume or compare."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Static

from race_tui.session.reports.text import LISTING_HEADER, listing_row
from race_tui.session.storage.paths import SavedSession, folders, saved_sessions
from race_tui.support.text import counted
from race_tui.ui import navigation
from race_tui.ui.widgets.heading import Heading
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone, content, fit, width_of

_STATUS_TONES: dict[str, Tone] = {"proven": "good", "running": "plain", "damaged": "bad"}
_STEPS, _STATUS = map(LISTING_HEADER.index, ("steps", "status"))
_COMPARE = "Compare the two marked sessions, or the marked one with the highlighted one"


@dataclass
class Found(Message):
    saved: Sequence[SavedSession]


class SessionList(LineList):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.saved: Sequence[SavedSession] = ()
        self.marked: list[Path] = []

    def show(self, saved: Sequence[SavedSession]) -> None:
        paths, before = [entry.path for entry in saved], self.entry
        self.saved = saved
        self.marked = [path for path in self.marked if path in paths]
        self._rows = [(entry.path.stem, *listing_row(entry)[1:]) for entry in saved]
        columns = zip(LISTING_HEADER, *self._rows, strict=True)
        self._wanted = [max(map(width_of, column)) for column in columns]
        self.empty_text = "No session is saved yet. `race-tui simulate iris` makes one."
        self.set_count(
            len(saved), paths.index(before.path) if before and before.path in paths else 0
        )

    @property
    def entry(self) -> SavedSession | None:
        return self.saved[self.cursor] if self.count else None

    def header(self, width: int) -> list[Line]:
        return [[Span("  " + "".join(self._cells(LISTING_HEADER, width)), "muted")]]

    def line(self, index: int, width: int) -> Line:
        row = self._rows[index]
        spans = [Span(cell) for cell in self._cells(row, width)]
        spans[_STATUS] = Span(spans[_STATUS].text, _STATUS_TONES.get(row[_STATUS], "warning"))
        return [Span("● " if self.saved[index].path in self.marked else "  ", "accent"), *spans]

    def _cells(self, row: Sequence[str], width: int) -> list[str]:
        """The names of the file and the data share what the other columns leave."""
        file, data, *others = self._wanted
        gap = 2 if sum(self._wanted) + 2 * len(row) <= width else 1
        room = width - 1 - sum(others) - gap * len(row)
        data = min(data, max(4, room - file, room // 2))
        widths = max(4, min(file, room - data)), data, *others
        name = row[0]
        if width_of(name) > widths[0]:
            # Names start alike, with the date or a word such as "example".
            row = ["…" + name[1 - widths[0] :], *row[1:]]
        return [
            fit(text, size, right=at == _STEPS) + " " * gap
            for at, (text, size) in enumerate(zip(row, widths, strict=True))
        ]


class BrowserScreen(navigation.AppScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "report", "report", tooltip="Read the session's report"),
        Binding("p", "replay", "replay", tooltip="Step through the session"),
        Binding("r", "resume", "resume", tooltip="Go on with the session"),
        Binding("space", "mark", "mark", tooltip="Mark a session for comparing"),
        Binding("c", "compare", "compare", tooltip=_COMPARE),
    ]
    DEFAULT_CSS = """
    BrowserScreen SessionList { height: 1fr; }
    BrowserScreen #about { height: auto; min-height: 4; padding: 0 1; }
    """

    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        self._folder = folder
        self._list = SessionList()
        self._heading, self._about = Heading(), Static(id="about", classes="panel")

    def compose(self) -> ComposeResult:
        self._list.border_title = "Saved sessions, newest first"
        yield from (self._heading, self._list, self._about, KeyFooter())

    def on_screen_resume(self) -> None:
        self.app.engine.submit(
            self, lambda: Found(saved_sessions(*filter(None, [self._folder]))), merge="list"
        )

    def on_found(self, message: Found) -> None:
        self._list.show(message.saved)
        self.on_line_list_highlighted()
        places = ", ".join(map(str, folders() if self._folder is None else [self._folder]))
        self._heading.show(places, counted(self._list.count, "session"))

    def on_line_list_highlighted(self) -> None:
        entry = self._list.entry
        if entry is None:
            self._about.update("")
        elif entry.outcome is None:
            self._about.update(content([Span("✗ ", "bad"), Span(str(entry.fault))]))
        else:
            left = counted(entry.outcome.undominated, "model")
            state = f"{left} undominated after {counted(entry.outcome.step, 'question')}"
            self._about.update(content([Span(str(entry.path))], [Span(state, "muted")]))

    def on_line_list_selected(self) -> None:
        self.action_report()

    def action_report(self) -> None:
        self._open(navigation.OpenReport)

    def action_replay(self) -> None:
        self._open(navigation.OpenReplay)

    def action_resume(self) -> None:
        self._open(navigation.ResumeRace)

    def action_mark(self) -> None:
        if (path := self._readable()) is not None:
            marked = self._list.marked
            others = [other for other in marked if other != path]
            self._list.marked = others if path in marked else [*others[-1:], path]
            self._list.refresh()

    def action_compare(self) -> None:
        highlighted = [self._list.entry.path] if self._list.entry else []
        paths = list(dict.fromkeys(self._list.marked + highlighted))
        if len(paths) < 2:
            self.app.warn("Mark two sessions with space, then press c.")
        else:
            self.post_message(navigation.OpenComparison(*paths[:2]))

    def _open(self, destination: Callable[[Path], navigation.Destination]) -> None:
        if (path := self._readable()) is not None:
            self.post_message(destination(path))

    def _readable(self) -> Path | None:
        entry = self._list.entry
        if entry is None or entry.fault:
            self.app.warn(str(entry.fault) if entry else "There is no session here.")
            return None
        return entry.path
