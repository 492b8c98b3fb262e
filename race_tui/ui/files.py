"""Files as the entries of a menu."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.widgets.input import Selection

from race_tui.session.storage.paths import is_session
from race_tui.support.files import typed_path
from race_tui.ui.dialogs import ChoiceDialog
from race_tui.ui.widgets.menu import Entry

_TABLES = (".csv", ".tsv", ".txt", ".data", ".xlsx", ".arff", ".parquet", ".json", ".jsonl", ".gz")


def folder_of(path: str) -> str:
    """Empty, or with a slash at its end."""
    return path[: path.rfind(os.sep) + 1]


def file_entries(
    then: Callable[[str], None], built_in: Sequence[str], typed: str, *, sessions: bool = False
) -> list[Entry]:
    """What the typed folder holds: likely tables, folders, built-in tables, and other files.

    Saved sessions are left out, unless `sessions` asks for them.
    """
    folder = folder_of(typed)
    part = typed.removeprefix(folder)
    found: list[tuple[str, bool]] = []
    with suppress(OSError, ValueError), os.scandir(typed_path(folder)) as listing:
        found = [
            (each.name, os.path.isdir(each))  # noqa: PTH112
            for each in listing
            if sessions or not (each.name.endswith(".jsonl") and is_session(Path(each)))
        ]
    tables, folders, others = list[Entry](), list[Entry](), list[Entry]()
    for name, is_folder in sorted(found, key=lambda each: each[0].casefold()):
        path = folder + name
        if name.startswith(".") and not part.startswith("."):
            continue
        if is_folder:
            folders.append(Entry(path + os.sep, "", path + os.sep, tone="accent"))
        elif name.lower().endswith(_TABLES):
            tables.append(Entry(path, "", partial(then, str(typed_path(path)))))
        else:
            others.append(Entry(path, "", partial(then, str(typed_path(path))), tone="muted"))
    above = f"{folder}..{os.sep}"
    folders.append(Entry(above, "", os.path.normpath(above) + os.sep, tone="accent"))
    tables += folders + [Entry(name, "built in", partial(then, name)) for name in built_in]
    if part:  # Such as openml:ID, or a path in quotes. The reader says what is wrong with it.
        others.append(Entry(f"open {typed} as typed", "", partial(then, str(typed_path(typed)))))
    return tables + others


class FileDialog(ChoiceDialog):
    """Picks a file, starting with `text` typed."""

    def __init__(
        self, title: str, note: str, text: str, then: Callable[[str], None], sessions: bool = False
    ) -> None:
        super().__init__(title, partial(file_entries, then, (), sessions=sessions), note=note)
        self._text = text

    def on_mount(self) -> None:
        self.menu.type(self._text)
        # Typing replaces the name, and keeps the folder.
        self.menu.input.selection = Selection(len(folder_of(self._text)), len(self._text))
