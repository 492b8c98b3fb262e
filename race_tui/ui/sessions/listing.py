"""The list of saved sessions, filtered and sorted."""

from collections.abc import Callable, Sequence
from pathlib import Path

from textual import events

from race_tui.session.reports.text import LISTING_HEADER, listing_row
from race_tui.session.storage.listing import SavedSession
from race_tui.support.text_table import fit, width_of
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import fit_end
from race_tui.ui.widgets.spans import Line, Span, Tone

Row = dict[str, str]
"""A session's texts, by heading."""

HEADINGS = ("session", "data", "status", "leader", "steps", "oracle", "strategy", "date")
_STATUS_TONES: dict[str, Tone] = {
    "proven": "good",
    "confident": "good",
    "running": "plain",
    "damaged": "bad",
}
_NAMES = ("session", "data", "leader")
"""These share the room that the other columns leave."""
_FIRST_TO_GO = ("oracle", "strategy", "data")
_ROOM_FOR_A_NAME = 14
_LARGEST_FIRST = ("steps", "date")
_GAP = 2


class SessionList(LineList):
    """It keeps the cursor on its session through every change. A click on a heading sorts."""

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.saved: Sequence[SavedSession] = ()
        self.shown: Sequence[SavedSession] = ()
        self.marked: list[Path] = []
        self.order, self.is_descending = "date", True
        self._words: list[str] = []
        self._rows: dict[Path, Row] = {}
        self._wanted = dict.fromkeys(HEADINGS, 0)

    @property
    def entry(self) -> SavedSession | None:
        return self.shown[self.cursor] if self.count else None

    def show(self, saved: Sequence[SavedSession], highlight: Path | None = None) -> None:
        self.saved, self._rows = saved, {entry.path: _row(entry) for entry in saved}
        self.marked = [path for path in self.marked if path in self._rows]
        self._wanted = {
            name: max(
                [
                    len(name) + (3 if name == "leader" else 1),
                    *(width_of(row[name]) for row in self._rows.values()),
                ]
            )
            for name in HEADINGS
        }
        self._arrange(highlight)

    def search(self, text: str) -> None:
        """Keep the sessions whose line holds every word."""
        self._words = text.casefold().split()
        self._arrange()

    def sort_by(self, heading: str) -> None:
        """The same heading again turns the order round."""
        is_again = heading == self.order
        self.is_descending = not self.is_descending if is_again else heading in _LARGEST_FIRST
        self.order = heading
        self._arrange()
        self.move_cursor(0)

    def _arrange(self, highlight: Path | None = None) -> None:
        highlight = highlight or (self.entry.path if self.entry else None)
        found = [entry for entry in self.saved if self._matches(self._rows[entry.path])]
        found.sort(key=self._key, reverse=self.is_descending)
        self.shown = sorted(found, key=lambda entry: entry.fault is not None)
        paths = [entry.path for entry in self.shown]
        self.set_count(len(paths), paths.index(highlight) if highlight in paths else self.cursor)

    def _matches(self, row: Row) -> bool:
        text = " ".join(row.values()).casefold()
        return all(word in text for word in self._words)

    def _key(self, entry: SavedSession) -> tuple[int, str]:
        if self.order == "steps":
            return entry.outcome.step if entry.outcome else 0, ""
        text = entry.changed if self.order == "date" else self._rows[entry.path][self.order]
        return 0, text.casefold()

    def on_click(self, event: events.Click) -> None:
        offset, end = event.get_content_offset(self), 3
        if offset is not None and offset.y == 0 and self.count:
            for heading, width in self._widths(self.scrollable_content_region.width - 1).items():
                end += width + _GAP
                if offset.x < end:
                    self.sort_by(heading)
                    return

    def header(self, width: int) -> list[Line]:
        arrow = "↓" if self.is_descending else "↑"
        row = {name: name + arrow if name == self.order else name for name in HEADINGS}
        row["leader"] = f"  {row['leader']}"
        return [[Span("  " + "".join(self._cells(row, width).values()), "muted")]]

    def line(self, index: int, width: int) -> Line:
        entry = self.shown[index]
        row = self._rows[entry.path]
        tones: dict[str, Tone] = {
            "status": _STATUS_TONES.get(row["status"], "warning"),
            "leader": "strong" if entry.winner else "muted",
            "date": "muted",
        }
        cells = self._cells(row, width).items()
        mark = Span("● " if entry.path in self.marked else "  ", "accent")
        return [mark, *(Span(text, tones.get(name, "plain")) for name, text in cells)]

    def _cells(self, row: Row, width: int) -> Row:
        # Names of sessions start alike, with the date or a word such as "example".
        fitting: dict[str, Callable[[str, int], str]] = {
            "session": fit_end,
            "leader": lambda text, size: text[:2] + fit_end(text[2:], size - 2),
            "steps": lambda text, size: fit(text, size, right=True),
        }
        return {
            name: fitting.get(name, fit)(row[name], size) + " " * _GAP
            for name, size in self._widths(width).items()
        }

    def _widths(self, width: int) -> dict[str, int]:
        """Columns go until each name has some room, and then the longest names are cut."""
        widths = dict(self._wanted)

        def excess(most: int) -> int:
            sizes = (min(size, most) if name in _NAMES else size for name, size in widths.items())
            return sum(sizes) + _GAP * len(widths) - width

        for name in _FIRST_TO_GO:
            if excess(_ROOM_FOR_A_NAME) > 0:
                del widths[name]
        most = next((most for most in range(width, 3, -1) if excess(most) <= 0), 3)
        return {name: min(size, most) if name in _NAMES else size for name, size in widths.items()}


def _row(entry: SavedSession) -> Row:
    row = dict(zip(LISTING_HEADER, listing_row(entry), strict=True))
    leader = f"{'★' if entry.winner else ' '} {row['leader']}"
    return row | {"session": entry.path.stem, "leader": leader}
