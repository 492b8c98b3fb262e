"""The lists on the skeptic screens."""

from collections.abc import Sequence

from race_tui.skeptic.io.words import interval_text
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import describe_row_cell
from race_tui.table.table import Table, TextColumn
from race_tui.ui.skeptic.listing import AnswerListing, without_prefix
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone


class LabelList(LineList):
    """Each label's probability against the one-half line, and a note on it under the loss."""

    credal: CredalSet
    names: list[str]
    _notes: Sequence[str] = ()
    """A heading, and then a note for each label."""
    _note_width = 0

    def show(self, credal: CredalSet, settled: Sequence[int] | None) -> None:
        """`settled` is None for bounds that the user stated, which may themselves be certain."""
        self.credal, self._settled = credal, settled
        self.names = without_prefix(credal.labels)
        self._longest = max(map(width_of, self.names))
        # The column stays while its notes are worked out, so that the bars do not jump.
        self._notes = [*self._notes[:1], *("" for _ in self._notes[1:])]
        self.set_count(len(self.names))

    def annotate(self, notes: Sequence[str]) -> None:
        self._notes = notes
        self._note_width = 1 + max(map(len, notes)) if notes else 0
        self.refresh()

    def header(self, width: int) -> list[Line]:
        name_width, axis = self._layout(width)
        scale = "0" + "½".center(axis.width - 2) + "1"
        heading = f"{fit('label', name_width)}{scale} {'range':>11} says{self._note(0)}"
        return [[Span(heading, "muted")]]

    def line(self, index: int, width: int) -> Line:
        name_width, axis = self._layout(width)
        value, (low, high) = self.credal.outer[index], self.credal.marginals[index]
        number = f"{index + 1:>{len(str(self.count))}} "
        tone: Tone = "warning" if value == "*" else "good"
        is_certain = self._settled is None and (low == 1 or high == 0)
        figures = Span(f" {interval_text(low, high, 3, is_certain=is_certain)}")
        if index in (self._settled or ()):
            tone = "accent"
            figures = Span(f" {'settled':>11}", tone)
        return [
            Span(number, "muted"),
            Span(fit(self.names[index], name_width - len(number) - 1) + " "),
            *axis.bar(low, high, tone, mark=0.5),
            figures,
            Span(f"  {value}  ", tone),
            Span(self._note(index + 1), "strong"),
        ]

    def _note(self, at: int) -> str:
        return f" {self._notes[at]}" if self._notes else ""

    def _layout(self, width: int) -> tuple[int, Axis]:
        room = width - 17 - self._note_width
        wanted = max(self._longest + len(str(self.count)) + 2, 8)
        name_width = min(wanted, max(room - 15, room // 3))
        # An odd width puts one half on a column.
        return name_width, Axis(0, 1, (room - name_width - 1) | 1)


class AnswerList(LineList):
    """The lines of an `AnswerListing`."""

    listing: AnswerListing

    def show(self, listing: AnswerListing) -> None:
        self.listing = listing
        self.set_count(listing.count, 0)

    def header(self, width: int) -> list[Line]:
        return [self.listing.header(width)]

    def line(self, index: int, width: int) -> Line:
        return self.listing.line(index, width)


class CellList(LineList):
    """One row's cells: what a person goes by to settle a label."""

    HEADER_HEIGHT = 0

    def show(self, table: Table, row: int) -> None:
        # Text is what the model did not see, so it comes first.
        columns = sorted(table.columns, key=lambda each: not isinstance(each, TextColumn))
        self._cells = [(column.name, describe_row_cell(column, row)) for column in columns]
        self.set_count(len(self._cells))

    @property
    def highlighted(self) -> tuple[str, str]:
        return self._cells[self.cursor]

    def line(self, index: int, width: int) -> Line:
        name, text = self._cells[index]
        name_width = max(min(width_of(name), width // 3), width - 1 - width_of(text))
        return [
            Span(fit(name, name_width) + " ", "muted"),
            Span(fit(text, width - name_width - 1, right=True)),
        ]
