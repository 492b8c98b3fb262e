"""Pick a file by browsing or by typing its path."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.filesize import decimal
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from race_tui.support.files import typed_path
from race_tui.support.text import printable
from race_tui.support.text_table import fit
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import fit_end
from race_tui.ui.widgets.spans import Line, Span, Tone, content

_UP = f"..{os.sep}"
_LIKELY = (".csv", ".tsv", ".txt", ".data", ".xlsx", ".arff", ".parquet", ".json", ".jsonl", ".gz")
_PICK = "Pick among the files that match"
_FACTS_WIDTH = 28


class _Found(NamedTuple):
    """A line of the list. A folder's name ends in a slash."""

    name: str
    path: str
    is_built_in: bool = False

    @property
    def is_folder(self) -> bool:
        return self.name.endswith(os.sep)

    @property
    def is_likely(self) -> bool:
        return self.name.lower().endswith(_LIKELY)

    @property
    def rank(self) -> int:
        """Likely tables come first, then folders, the built-in tables, and any other file."""
        return [self.is_likely, self.is_folder, self.is_built_in, True].index(True)

    @property
    def tone(self) -> Tone:
        if self.is_folder:
            return "accent"
        return "plain" if self.is_likely or self.is_built_in else "muted"

    @property
    def facts(self) -> str:
        if self.is_built_in:
            return "built in"
        with suppress(OSError):
            if not self.is_folder:
                status = Path(self.path).stat()
                return (
                    f"{decimal(status.st_size)}  {datetime.fromtimestamp(status.st_mtime):%Y-%m-%d}"
                )
        return ""


def _as_folder(path: str) -> str:
    return path if not path or path.endswith(os.sep) else path + os.sep


def _found_in(folder: str) -> list[_Found]:
    """`folder` is empty, or ends in a slash."""
    found = []
    with suppress(OSError, ValueError), os.scandir(folder or os.curdir) as entries:
        for entry in entries:
            name = entry.name + os.sep if os.path.isdir(entry) else entry.name  # noqa: PTH112
            found.append(_Found(name, folder + name))
        found.sort(key=lambda each: each.name.casefold())
        found.append(_Found(_UP, _as_folder(os.path.normpath(folder + _UP))))
    return found


class _FileList(LineList, can_focus=False):
    HEADER_HEIGHT = 0

    def __init__(self) -> None:
        super().__init__()
        self.found: Sequence[_Found] = ()

    def show(self, found: Sequence[_Found]) -> None:
        self.found = found
        self.set_count(len(found), 0)

    def line(self, index: int, width: int) -> Line:
        found, room = self.found[index], min(60, width - _FACTS_WIDTH)
        name = Span(fit_end(found.name, room), found.tone)
        return [name, Span(fit(found.facts, _FACTS_WIDTH - 1, right=True), "muted")]


class FilePicker(Vertical):
    """A path to type, above the files that match it. `then` gets the path that is picked.

    Text that matches nothing is passed on as it is, so that the reader says what is wrong with it.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter", "pick", "open", priority=True, tooltip="Take the file, or open the folder"
        ),
        Binding("down", "move(1)", "pick", key_display="↑↓", priority=True, tooltip=_PICK),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
        Binding("tab", "complete", "complete", priority=True, tooltip="Complete the file's name"),
    ]
    DEFAULT_CSS = """
    FilePicker Input { margin: 0 1 1 1; }
    FilePicker LineList { height: 1fr; & > .line-list--cursor { background: $primary 25%; } }
    """

    def __init__(
        self, title: str, text: str, then: Callable[[str], object], built_in: Sequence[str] = ()
    ) -> None:
        super().__init__(classes="panel")
        self.border_title = content([Span(title, "strong")])
        self._then, self._list = then, _FileList()
        self._built_in = [_Found(name, name, is_built_in=True) for name in built_in]
        hint = "type or paste a path, or part of a name"
        self.input = Input(printable(text), hint, compact=True, select_on_focus=False)
        self._listed: tuple[str, list[_Found]] | None = None
        self._searched: str | None = None

    def compose(self) -> ComposeResult:
        self._list.empty_text = "No file here matches."
        yield from (self.input, self._list)

    def on_show(self) -> None:
        self._listed = self._searched = None
        self._search()

    def on_input_changed(self, message: Input.Changed) -> None:
        message.stop()
        self._search()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        message.stop()

    def on_line_list_selected(self, message: LineList.Selected) -> None:
        message.stop()
        self.action_pick()

    def action_move(self, lines: int) -> None:
        self._search()
        self._list.action_move(lines)

    def action_complete(self) -> None:
        if (found := self._highlighted()) is not None:
            self._type(found.path)

    def action_pick(self) -> None:
        found = self._highlighted()
        if found is not None and found.is_folder:
            self._type(found.path)
        elif found is not None:
            self._then(found.path)
        elif text := self.input.value.strip():
            self._then(str(typed_path(text)))

    def _type(self, path: str) -> None:
        self.input.value = printable(path.removeprefix(os.curdir + os.sep))
        self.input.cursor_position = len(self.input.value)
        self._search()

    def _highlighted(self) -> _Found | None:
        self._search()  # In a burst of keys, the list may lag behind the text.
        return self._list.found[self._list.cursor] if self._list.count else None

    def _search(self) -> None:
        text = self.input.value.strip()
        if text == self._searched:
            return
        self._searched = text
        path = str(typed_path(text)) if text else ""
        folder, part = (path, "") if text.endswith(os.sep) else os.path.split(path)
        folder = _as_folder(folder)
        if self._listed is None or self._listed[0] != folder:
            self._listed = folder, _found_in(folder)
            self.border_subtitle = content([Span(str(Path(folder).absolute()), "muted")])
        found = [
            each
            for each in (*self._listed[1], *(() if folder else self._built_in))
            if part.casefold() in each.name.casefold()
            and (part.startswith(".") or each.name == _UP or not each.name.startswith("."))
        ]
        found.sort(
            key=lambda each: (not each.name.casefold().startswith(part.casefold()), each.rank)
        )
        found.sort(key=lambda each: each.name.removesuffix(os.sep) != part)
        self._list.show(found)


class FileDialog(ModalScreen[None]):
    """Picks a file, starting in the folder of `beside`. Escape calls nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "cancel")]
    DEFAULT_CSS = """
    FileDialog { align: center middle; }
    FileDialog FilePicker { width: 76; max-width: 100%; height: 18; max-height: 100%; }
    """

    def __init__(self, title: str, beside: str, then: Callable[[str], object]) -> None:
        super().__init__()
        self._then = then
        self._picker = FilePicker(title, _as_folder(os.path.split(beside)[0]), self._picked)

    def compose(self) -> ComposeResult:
        yield from (self._picker, KeyFooter())

    def on_mount(self) -> None:
        self.set_focus(self._picker.input)

    def _picked(self, path: str) -> None:
        if self.is_active:
            self.dismiss()
            self._then(path)
