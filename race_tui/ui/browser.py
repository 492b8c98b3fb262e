"""The saved sessions, to find, read, open and compare."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from textual.widgets import Static

from race_tui.race.verdict import words
from race_tui.session.history import history
from race_tui.session.reports import listings, story
from race_tui.session.reports.charts import session_charts
from race_tui.session.reports.text import (
    LISTING_HEADER,
    as_text,
    listing_row,
    next_text,
    outcome_text,
)
from race_tui.session.session import Session
from race_tui.session.storage.paths import SavedSession, folders, saved_sessions
from race_tui.support.charts import chart_text
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text
from race_tui.ui.dialogs import ChoiceDialog, Page
from race_tui.ui.navigation import AppScreen, ScreenMaker, StartRace
from race_tui.ui.race.screens.replay import replay_screen
from race_tui.ui.task import Task
from race_tui.ui.widgets.menu import Act, Entry, Menu
from race_tui.ui.widgets.names import fit_end
from race_tui.ui.widgets.spans import Line, Span, Tone, content
from race_tui.ui.widgets.text_lines import ScrollingText, hanging

_COLUMNS = ("status", "leader", "steps", "data", "strategy", "date", "oracle")
_CURVE_TONES: dict[str, Tone] = {"●": "accent", "○": "warning"}


def browser_screen(folder: Path | None, progress: Progress) -> ScreenMaker:
    return partial(BrowserScreen, folder)


class BrowserScreen(AppScreen):
    """Lists a folder's sessions, newest first, above the verdict of the highlighted one."""

    AUTO_FOCUS = "Input"
    DEFAULT_CSS = "BrowserScreen #preview { height: 35%; max-height: 12; padding: 0 1; }"

    def __init__(self, folder: Path | None) -> None:
        self._folders = folders() if folder is None else [folder]
        self._saved: dict[str, SavedSession] = {}
        """By path, which is the `about` of its entry."""
        self._previewed: SavedSession | None = None
        self._menu = Menu()
        self._menu.add_class("panel").border_title = "Saved sessions"
        self._preview = Static(id="preview", classes="panel")
        super().__init__(self._menu, self._preview)
        self._listing, self._previewing = Task(self), Task(self)

    def on_screen_resume(self) -> None:
        self._previewed = None
        self._listing.run(lambda progress: saved_sessions(*self._folders), self._list)

    def on_screen_suspend(self) -> None:
        self._previewing.cancel()

    def on_line_list_highlighted(self) -> None:
        saved = self._saved.get(entry.about) if (entry := self._menu.entry) else None
        folder = (saved.path.parent if saved else self._folders[0]).resolve()
        count = counted(len(self._saved), "session")
        self.show_heading(fit_end(str(folder), self.size.width - len(count) - 14), count)
        if saved is self._previewed:
            return
        self._previewed = saved
        self._preview.border_title = content([Span(saved.path.name if saved else "", "strong")])
        self._preview.update("Reading…" if saved else "")
        self._previewing.cancel()
        if saved and self.is_active:
            self._previewing.run(partial(preview_of, saved), self._show_preview)

    def _show_preview(self, found: tuple[SavedSession, list[Line]]) -> None:
        entry, lines = found
        self._previewed = entry
        self._preview.update(content(*lines))
        self._list((self._saved | {str(entry.path): entry}).values())

    def _list(self, sessions: Iterable[SavedSession]) -> None:
        self._saved = {str(each.path): each for each in sessions}
        new = Entry("Set up a new race", "", partial(self.open, _setup_screen), tone="accent")
        self._menu.reword([*self._entries(self._choose), new])

    def _entries(self, then: Callable[[Path], object]) -> list[Entry]:
        sessions, width = self._saved.values(), self.size.width // 3
        _, *values = columns_text(_COLUMNS, map(_row, sessions), left=(0, 1, 3, 4, 6)).splitlines()
        # Sessions' names start alike, with the date, so a long one keeps its end.
        return [
            Entry(fit_end(path.stem, width).rstrip(), value, partial(then, path), str(path))
            for path, value in zip((each.path for each in sessions), values, strict=True)
        ]

    def _choose(self, path: Path) -> None:
        resume = StartRace(lambda progress: Session.open(path, write=True, progress=progress))
        acts: dict[str, Act] = {
            "Read its report": lambda: self.open(partial(_report_page, path)),
            "Replay it": lambda: self.open(partial(replay_screen, path, 0)),
            "Resume it, or save its results": lambda: self.post_message(resume),
            "Compare it with another": partial(self._compare, path),
        }
        self.app.push_screen(ChoiceDialog(path.stem, acts))

    def _compare(self, path: Path) -> None:
        entries = self._entries(lambda other: self.open(partial(comparison_screen, path, other)))
        others = [entry for entry in entries if entry.about != str(path)]
        self.app.push_screen(ChoiceDialog(f"Compare {path.stem} with", others))


def _setup_screen(progress: Progress) -> ScreenMaker:
    from race_tui.ui.setup.screen import setup_screen  # It loads SciPy, which a list does without.

    return setup_screen((), progress)


def _row(entry: SavedSession) -> list[str]:
    row = dict(zip(LISTING_HEADER, listing_row(entry), strict=True))
    row["leader"] = f"{'★' if entry.winner else ' '} {row['leader']}"
    row["steps"] = row["steps"] and counted(int(row["steps"]), "step")
    return [row[name] for name in _COLUMNS]


def preview_of(entry: SavedSession, progress: Progress) -> tuple[SavedSession, list[Line]]:
    """The entry with its leader or its fault, and the verdict in words.

    It works out no bound, unless another release wrote the session's last line.
    """
    try:
        session = Session.open(entry.path, progress=progress, lazy=True)
        verdict = session.saved_verdict()
    except InputError as error:
        return SavedSession(entry.path, fault=str(error)), [[Span(f"✗ {error}", "bad")]]
    session.keep_bounds()
    outcome = msgspec.structs.replace(session.outcome, status=verdict.status, leader=verdict.leader)
    headline, *rest = words.sentences(verdict)
    lines: list[Line] = [
        [Span(headline, "good" if verdict.winner else "strong")],
        *([Span(sentence)] for sentence in rest),
        [Span(f"{story.title(session)} · {counted(verdict.scope.rows, 'row')}", "muted")],
    ]
    return replace(entry, outcome=outcome), lines


def _report_page(path: Path, progress: Progress) -> ScreenMaker:
    """The outcome comes first, where a page leaves it in view."""
    session = Session.open(path, progress=progress)
    snapshot = session.snapshot()
    parts = [*session.notices, outcome_text(session, snapshot), next_text(session, snapshot)]
    parts += map(as_text, reversed(listings.overview(snapshot, history(session))))
    lines = [[Span(line)] for line in "\n\n".join(parts).split("\n")]
    return partial(Page, session.path.name, lambda width: lines)


def comparison_screen(first: Path, second: Path, progress: Progress) -> ScreenMaker:
    sessions = [Session.open(path, progress=progress) for path in (first, second)]
    outcomes = [f"{each.path.stem}: {words.brief(each.snapshot().verdict)}" for each in sessions]
    # The regret first: it falls all along, while models often go out only at the end.
    charts = session_charts(sessions)[::-1]

    def lines_for(width: int) -> list[Line]:
        lines: list[Line] = []
        for (glyph, tone), outcome in zip(_CURVE_TONES.items(), outcomes, strict=True):
            lines += hanging(Span(f"{glyph} ", tone), outcome, "strong", width)
        for chart in charts:
            lines += [[], *map(_toned, chart_text(chart, width).split("\n"))]
        return lines

    title = "Two sessions compared"
    return lambda: AppScreen(ScrollingText(lines_for, classes="panel", can_focus=True), title=title)


def _toned(text: str) -> Line:
    return [Span(run, _CURVE_TONES.get(run[:1], "plain")) for run in re.split("(●+|○+)", text)]
