"""What a step shows, as plain data, and the list that draws it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from textual.screen import Screen

from race_tui.support.text_table import fit, width_of
from race_tui.ui.setup.draft import Draft
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import short_names
from race_tui.ui.widgets.spans import Line, Span, Tone
from race_tui.ui.widgets.text_lines import LinesFor, hanging


class Host(Protocol):
    """What the entries of a page can do to the set-up."""

    @property
    def draft(self) -> Draft: ...

    def change(self, draft: Draft) -> None:
        """Take this draft, in a way that can be undone."""

    def choose(self, draft: Draft) -> None:
        """Like `change`, for a choice that settles the step: the cursor returns to the top."""

    def ask(self, dialog: Screen[Any]) -> None: ...

    def action_go_on(self) -> None: ...


@dataclass(frozen=True)
class Entry:
    """One line of a page. With nothing to do, it is a heading, which the cursor passes over."""

    name: str = ""
    value: str = ""
    act: Callable[[], object] | None = None
    about: Sequence[str] | LinesFor = ()
    """Shown beside the list while the line is highlighted: paragraphs, or lines for a width."""
    mark: str = " "
    tone: Tone = "plain"
    is_aligned: bool = True
    """Whether the value stands in the column. If not, it takes what the name leaves."""

    def about_lines(self, width: int) -> Sequence[Line]:
        return self.about(width) if callable(self.about) else paragraphs(self.about, width)


@dataclass(frozen=True)
class StepPage:
    """A question and the lines that answer it."""

    title: str
    entries: Sequence[Entry]
    fault: str = ""
    """A refusal, which stands above the list."""


def going_on(host: Host, value: str, about: Sequence[str] | LinesFor, name: str = "Go on") -> Entry:
    return Entry(f"{name} →", value, host.action_go_on, about, tone="accent")


def one_of(
    name: str, value: str, act: Callable[[], object], about: Sequence[str], *, is_chosen: bool
) -> Entry:
    return Entry(
        name, value, act, about, "●" if is_chosen else "○", "strong" if is_chosen else "plain"
    )


def section(name: str, value: str = "") -> list[Entry]:
    return [Entry(), Entry(name, value, tone="muted")]


def paragraphs(texts: Sequence[str], width: int) -> list[Line]:
    bullet = Span("· " if len(texts) > 1 else "", "muted")
    return [line for text in texts for line in hanging(bullet, text, "plain", width)]


class EntryList(LineList):
    """The entries of a page: a mark, a name, and a value in a column of its own."""

    HEADER_HEIGHT = 0

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.entries: Sequence[Entry] = ()
        self._names: tuple[str, ...] = ()
        self._name_width = self._value_width = 0

    @property
    def entry(self) -> Entry:
        return self.entries[self.cursor] if self.entries else Entry()

    def show(self, entries: Sequence[Entry], cursor: int) -> None:
        self.entries, self._names = entries, tuple(dict.fromkeys(e.name for e in entries))
        paired = [entry for entry in entries if entry.value and entry.is_aligned]
        self._name_width = max((width_of(entry.name) for entry in paired), default=0)
        self._value_width = max((width_of(entry.value) for entry in paired), default=0)
        self.set_count(len(entries), self._nearest(cursor, 1))

    def move_cursor(self, index: int) -> None:
        super().move_cursor(self._nearest(index, 1 if index > self.cursor else -1))

    def _nearest(self, index: int, direction: int) -> int:
        """The first line from `index` on, in that direction, that does something."""
        active = [at for at, entry in enumerate(self.entries) if entry.act][::direction] or [0]
        return next((at for at in active if (at - index) * direction >= 0), active[-1])

    def line(self, index: int, width: int) -> Line:
        entry = self.entries[index]
        mark = Span(f" {entry.mark} ", "plain" if entry.tone == "plain" else "accent")
        if not (entry.value and entry.is_aligned):
            name = fit(entry.name, min(width_of(entry.name), width - 3))
            value = fit(f"  {entry.value}", width - 3 - width_of(name))
            return [mark, Span(name, entry.tone), Span(value, "muted")]
        room = min(self._name_width, max(width * 2 // 5, width - 5 - self._value_width))
        name = short_names(self._names, room)[self._names.index(entry.name)]
        value = fit(entry.value, width - 5 - room)
        return [mark, Span(fit(name, room) + "  ", entry.tone), Span(value, "muted")]
