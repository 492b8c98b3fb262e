"""The saved sessions, to find, open, compare and tidy."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from race_tui.session.storage import moving
from race_tui.session.storage.listing import SavedSession, saved_sessions
from race_tui.session.storage.paths import folders
from race_tui.support.errors import InputError, SaveError
from race_tui.support.files import Version
from race_tui.support.text import counted
from race_tui.ui import navigation
from race_tui.ui.dialogs import ChoiceDialog, TextDialog
from race_tui.ui.sessions.listing import HEADINGS, SessionList
from race_tui.ui.sessions.preview import Preview, PreviewPanel, preview_of
from race_tui.ui.sessions.report import write_saved_report
from race_tui.ui.task import Task
from race_tui.ui.widgets.heading import Heading
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.spans import Span

_COMPARE = "Compare the two marked sessions, or the marked one with the highlighted one"
_ON_A_SESSION = ("report", "replay", "resume", "mark", "compare", "write", "rename", "delete")


class BrowserScreen(navigation.AppScreen):
    """Lists a folder's sessions, or those that were deleted from it, above a preview."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "report", "report", tooltip="Read the session's report"),
        Binding("u", "restore", "restore", tooltip="Bring a deleted session back"),
        Binding("r", "resume", "resume", tooltip="Go on with the session"),
        Binding("p", "replay", "replay", tooltip="Step through the session"),
        Binding("n", "set_up", "new", tooltip="Set up a race on a table of your own"),
        Binding("slash", "filter", "filter", tooltip="Keep the sessions that match some words"),
        Binding("s", "sort", "sort", tooltip="Sort by a column; so does a click on its heading"),
        Binding("m,f2", "rename", "rename", tooltip="Give the session another name"),
        Binding("d,delete", "delete", "delete", tooltip="Move the session to the deleted ones"),
        Binding("w", "write", "write", tooltip="Write a report, as HTML or Markdown"),
        Binding("space", "mark", "mark", tooltip="Mark a session for comparing"),
        Binding("c", "compare", "compare", tooltip=_COMPARE),
        Binding("b", "bin", "deleted", tooltip="Show the deleted sessions, or the others again"),
    ]
    DEFAULT_CSS = """
    BrowserScreen SessionList { height: 1fr; }
    BrowserScreen PreviewPanel { height: 50%; max-height: 20; }
    BrowserScreen Input { display: none; }
    """

    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        self._folders = folders() if folder is None else [folder]
        self._shows_deleted = False
        self._highlight: Path | None = None
        self._last_deleted: list[Path] = []
        self._heading, self._list, self._preview = Heading(), SessionList(), PreviewPanel()
        self._filter = Input(placeholder="words to match; enter keeps them", compact=True)
        self._listing, self._previewing = Task(self), Task(self)
        self._previews: dict[tuple[Path, Version], Preview] = {}

    def compose(self) -> ComposeResult:
        self._list.empty_text = "Looking for sessions…"
        yield from (self._heading, self._filter, self._list, self._preview, KeyFooter())

    def on_mount(self) -> None:
        self.set_focus(self._list)

    def on_screen_resume(self) -> None:
        self._look()

    def _look(self, highlight: Path | None = None) -> None:
        """List the sessions anew, and then put the cursor on `highlight`."""
        self._highlight = highlight or self._highlight
        places = self._folders
        if self._shows_deleted:
            places = [place / moving.DELETED for place in places]

        def show(saved: Sequence[SavedSession]) -> None:
            self._heading.show(" · ".join(map(str, places)), counted(len(saved), "session"))
            self._show(saved)

        self._previewing.cancel()
        self._listing.run(lambda progress: saved_sessions(*places), show)

    def _show(self, saved: Sequence[SavedSession]) -> None:
        previews = (self._previews.get((entry.path, entry.version)) for entry in saved)
        known = [seen.entry if seen else entry for entry, seen in zip(saved, previews, strict=True)]
        self._list.show(known, self._highlight)
        self._highlight = None
        self.on_line_list_highlighted()

    def on_line_list_highlighted(self) -> None:
        sessions, entry = self._list, self._list.entry
        sessions.border_title = "Deleted sessions" if self._shows_deleted else "Saved sessions"
        place = f"{sessions.cursor + 1:,} of {sessions.count:,}"
        keys = "u restore" if self._shows_deleted else "s sort · m rename · d delete · w write"
        sessions.border_subtitle = f"{keys} · {place}" if entry else ""
        none = (
            "Nothing is deleted." if self._shows_deleted else "None yet. Press n to set up a race."
        )
        sessions.empty_text = "No session matches." if sessions.saved else none
        self.refresh_bindings()
        self._previewing.cancel()
        if entry is None:
            self._preview.show_note(None, Span(""))
        elif entry.fault is not None:
            self._preview.show_preview(Preview(entry))
        elif (preview := self._previews.get((entry.path, entry.version))) is not None:
            self._preview.show_preview(preview)
            # Earlier releases logged no leader, and only a preview finds it.
            if unknown := next((e for e in sessions.shown if not (e.leader or e.fault)), None):
                self._work_out(unknown)
        else:
            self._preview.show_note(entry.path, Span("Reading…", "muted"))
            self._work_out(entry)

    def _work_out(self, entry: SavedSession) -> None:
        def keep(preview: Preview) -> None:
            self._previews[entry.path, entry.version] = preview
            self._show(self._list.saved)

        self._previewing.run(partial(preview_of, entry), keep)

    def on_screen_suspend(self) -> None:
        self._previewing.cancel()

    def on_line_list_selected(self) -> None:
        self.action_report()

    def on_input_changed(self, message: Input.Changed) -> None:
        self._list.search(message.value)
        self.on_line_list_highlighted()

    async def takes(self, event: events.Key | events.Paste) -> bool:
        """Enter and the arrows leave the filter, with its words in force."""
        key = event.key if isinstance(event, events.Key) else ""
        if self.focused is self._filter and key in ("enter", "up", "down"):
            self._list.search(self._filter.value)
            self._filter.display = bool(self._filter.value)
            self.set_focus(self._list)
            return key == "enter"
        return False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        has_entry = self._list.entry is not None
        if action == "back" and (self._filter.display or self._shows_deleted):
            return True
        if self.focused is self._filter:
            return False
        if action == "restore":
            return has_entry if self._shows_deleted else bool(self._last_deleted)
        if self._shows_deleted and action in ("resume", "delete"):
            return False
        return has_entry if action in _ON_A_SESSION else super().check_action(action, parameters)

    def action_back(self) -> None:
        if self._filter.display:
            self._filter.value, self._filter.display = "", False
            self.set_focus(self._list)
        elif self._shows_deleted:
            self.action_bin()
        else:
            super().action_back()

    def action_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)

    def action_sort(self) -> None:
        note = f"Now by {self._list.order}. The same again turns the order round."
        self.app.push_screen(
            ChoiceDialog(
                "Sort by", HEADINGS, lambda at: self._list.sort_by(HEADINGS[at]), note=note
            )
        )

    def action_set_up(self) -> None:
        self.post_message(navigation.OpenSetup())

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
        paths = list(dict.fromkeys([*self._list.marked, self._path]))
        if len(paths) < 2:
            self.app.warn("Mark two sessions with space, then press c.")
        else:
            self.post_message(navigation.OpenComparison(*paths[:2]))

    def action_write(self) -> None:
        if (path := self._readable()) is not None:
            write_saved_report(self.app, path)

    def action_rename(self) -> None:
        path = self._path

        def accept(name: str) -> None:
            self._look(moving.rename(path, name))

        self.app.push_screen(TextDialog("Rename the session to", path.stem, accept))

    def action_delete(self) -> None:
        path = self._path

        def answer(at: int) -> None:
            if at and (deleted := self._move(moving.delete, path)):
                self._last_deleted.append(deleted)
                self.app.tell(f"Deleted {path.stem}. Press u to restore it.")

        note = f"It moves to {path.parent / moving.DELETED}, where b shows it and u restores it."
        self.app.push_screen(
            ChoiceDialog(f"Delete {path.stem}?", ["keep it", "delete it"], answer, note=note)
        )

    def action_restore(self) -> None:
        path = self._path if self._shows_deleted else self._last_deleted[-1]
        self._last_deleted = [other for other in self._last_deleted if other != path]
        if restored := self._move(moving.restore, path):
            self.app.tell(f"Restored as {restored}")

    def action_bin(self) -> None:
        self._shows_deleted = not self._shows_deleted
        self.app.clear_notifications()
        self._show([])
        self._look()

    def _move(self, move: Callable[[Path], Path], path: Path) -> Path | None:
        try:
            moved = move(path)
        except (InputError, SaveError) as error:
            self.app.warn(error)
            return None
        self._look(moved)
        return moved

    @property
    def _path(self) -> Path:
        assert self._list.entry is not None
        return self._list.entry.path

    def _open(self, destination: Callable[[Path], navigation.Destination]) -> None:
        if (path := self._readable()) is not None:
            self.post_message(destination(path))

    def _readable(self) -> Path | None:
        entry = self._list.entry
        if entry is not None and entry.fault:
            self.app.warn(entry.fault)
            return None
        return self._path
