"""A list that draws only its visible lines, however many it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from race_tui.support.text import printable
from race_tui.ui.widgets.spans import TONE_STYLES, Line, Span, Tone


class LineList(ScrollView, can_focus=True, inherit_bindings=False):
    """Scrolling lines with a cursor, perhaps between a header and a footer that stay in view.

    A subclass keeps its own data, overrides `lines`, and calls `set_count` whenever the data
    changes. Enter is left to the screen, which reads `cursor`.
    """

    HAS_HEADER: ClassVar[bool] = True
    HAS_FOOTER: ClassVar[bool] = False

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "end(-1)", show=False),
        Binding("end", "end(1)", show=False),
    ]
    COMPONENT_CLASSES: ClassVar[set[str]] = {"line-list--cursor"}
    DEFAULT_CSS = """
    LineList {
        overflow-x: hidden;
        scrollbar-size-vertical: 1;
        scrollbar-size-horizontal: 0;
        scrollbar-gutter: stable;
        scrollbar-background: $background;
        background: $background;
        & > .line-list--cursor { background: $foreground 7%; }
        &:focus > .line-list--cursor { background: $primary 25%; }
    }
    """

    count = 0
    cursor = 0
    """The index of the highlighted line; 0 in an empty list."""
    shows_cursor = True
    empty_text = ""
    """Shown in place of the header and lines while there are none."""

    @dataclass
    class Highlighted(Message):
        """The person moved the cursor or clicked a line. `set_count` never sends this."""

        source: "LineList"

    def lines(self, shown: range, width: int) -> Iterator[Line]:
        """Any header, those lines, and any footer. `width` leaves out the cursor's column."""
        raise NotImplementedError

    def set_count(self, count: int, cursor: int | None = None) -> None:
        """Redraw with `count` lines. The cursor stays, or goes to `cursor` and into view."""
        self.count = count
        self.virtual_size = Size(0, count + self.HAS_HEADER + self.HAS_FOOTER)
        before = self.cursor
        self.cursor = max(0, min(before if cursor is None else cursor, count - 1))
        if cursor is not None or self.cursor != before:
            top = max(min(self.scroll_offset.y, self.cursor), self.cursor - self._page_height + 1)
            self.scroll_to(y=top, animate=False, force=True)
        self.refresh()

    def move_cursor(self, index: int) -> None:
        """Move as the person would: into view, and with a `Highlighted` message."""
        if self.count:
            self.set_count(self.count, index)
            self.post_message(self.Highlighted(self))

    def action_move(self, lines: int) -> None:
        self.move_cursor(self.cursor + lines)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._page_height)

    def action_end(self, direction: int) -> None:
        self.action_move(direction * self.count)

    def on_click(self, event: events.Click) -> None:
        if (index := self.index_under(event)) is not None:
            self.move_cursor(index)

    def index_under(self, event: events.Click) -> int | None:
        offset = event.get_content_offset(self)
        return None if offset is None else self._index_at(offset.y)

    def on_resize(self) -> None:
        self.set_count(self.count, self.cursor)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._drawn: list[Strip] = []
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        self._drawn = self._drawn or list(self._strips())
        return self._drawn[y]

    def _strips(self) -> Iterator[Strip]:
        @cache
        def style(tone: Tone, at_cursor: bool) -> Style:
            base = self.get_visual_style("line-list--cursor") if at_cursor else self.visual_style
            return (base + self.app.stylesheet.parse_style(TONE_STYLES[tone])).rich_style

        width, empty = self.scrollable_content_region.width, [Span(self.empty_text, "muted")]
        lines = self.lines(self._shown, width - 1) if self.count else iter([empty])
        for y in range(self.size.height):
            at_cursor = self.shows_cursor and self._index_at(y) == self.cursor
            marker = Span(("▸" if self.has_focus else "▹") if at_cursor else " ", "accent")
            spans = marker, *next(lines, ())
            segments = [Segment(printable(text), style(tone, at_cursor)) for text, tone in spans]
            yield Strip(segments).adjust_cell_length(width, style("plain", at_cursor))

    def _index_at(self, y: int) -> int | None:
        index = y - self.HAS_HEADER + self.scroll_offset.y
        return index if index in self._shown else None

    @property
    def _page_height(self) -> int:
        return max(1, self.size.height - self.HAS_HEADER - self.HAS_FOOTER)

    @property
    def _shown(self) -> range:
        return range(self.count)[self.scroll_offset.y :][: self._page_height]
