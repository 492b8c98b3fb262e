"""The lists on the skeptic screens."""

import re
from collections.abc import Sequence

from race_tui.skeptic.io.listing import VectorListing
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import Table, TextColumn
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone, fit, width_of

_SHORTEST_BAR = 11


def short_names(names: Sequence[str]) -> list[str]:
    """Without a shared prefix such as `label:`."""
    found = re.match(r"[^:_.]*[:_.]", names[0])
    if found and all(name.startswith(found[0]) for name in names):
        short = [name[found.end() :].strip() for name in names]
        if all(name and not name.isdecimal() for name in short):
            return short
    return list(names)


def _tone(value: str) -> Tone:
    return "warning" if value == "*" else "good"


class LabelList(LineList):
    """Each label's probability against the one-half line."""

    credal: CredalSet
    names: list[str]

    def show(self, credal: CredalSet, settled: Sequence[int], cursor: int | None) -> None:
        self.credal, self.settled = credal, settled
        self.names = short_names(credal.labels)
        self._longest = max(map(width_of, self.names))
        self.set_count(len(self.names), cursor)

    def header(self, width: int) -> list[Line]:
        name_width, axis = self._layout(width)
        scale = "0" + "½".center(axis.width - 2) + "1"
        return [[Span(f"{fit('label', name_width)}{scale} {'range':>11} says", "muted")]]

    def line(self, index: int, width: int) -> Line:
        name_width, axis = self._layout(width)
        value, (low, high) = self.credal.outer[index], self.credal.marginals[index]
        number = f"{index + 1:>{len(str(self.count))}} "
        settled = index in self.settled
        tone = "accent" if settled else _tone(value)
        return [
            Span(number, "muted"),
            Span(fit(self.names[index], name_width - len(number) - 1) + " "),
            *axis.bar(low, high, tone, mark=0.5),
            Span(f" {'settled':>11}", tone) if settled else Span(f" {low:.3f}–{high:.3f}"),
            Span(f"  {value}", tone),
        ]

    def _layout(self, width: int) -> tuple[int, Axis]:
        room = width - 17
        wanted = max(self._longest + len(str(self.count)) + 2, 8)
        name_width = min(wanted, max(room - 21, room // 3))
        # An odd width puts one half on a column.
        return name_width, Axis(0, 1, (room - name_width - 1) | 1)


class VectorList(LineList):
    """Each vector's expected loss, and whether it is kept."""

    ranking: VectorListing

    def show(self, ranking: VectorListing) -> None:
        self.ranking = ranking
        self._ends = float(ranking.losses.min()), float(ranking.losses.max())
        self.set_count(len(ranking.vectors), 0)

    def header(self, width: int) -> list[Line]:
        vector_width, axis, range_width, _ = self._layout(width)
        heading = f"  {fit('vector', vector_width)}{axis.ticks()}"
        return [
            [Span(heading + fit("range" * bool(range_width), range_width, right=True), "muted")]
        ]

    def line(self, index: int, width: int) -> Line:
        vector_width, axis, range_width, verdict_width = self._layout(width)
        vector, (low, high) = self.ranking.vectors[index], self.ranking.losses[index]
        kept = vector in self.ranking.kept
        verdict, rival = self.ranking.verdict(index)
        verdict += rival * (len(verdict + rival) <= verdict_width)
        return [
            Span("✓ ", "good") if kept else Span("✗ ", "bad"),
            Span(fit(self.ranking.digits(vector), vector_width), "strong" if kept else "muted"),
            *axis.bar(low, high, "good" if kept else "muted", dotted=not kept),
            Span(
                fit(f"{low:.2f}–{high:.2f}", range_width, right=True), "plain" if kept else "muted"
            ),
            Span(f" {verdict}", "good" if kept else "muted"),
        ]

    def _layout(self, width: int) -> tuple[int, Axis, int, int]:
        """In a narrow panel the figures give way first, and then the rival's digits."""
        digits = len(self.ranking.varied)
        vector_width = max(digits, 7) + 1
        figures = 2 * len(f"{self._ends[1]:.2f}") + 2
        room = width - vector_width - 3
        options = ((figures, 10 + digits), (0, 10 + digits), (0, 10))
        range_width, verdict_width = next(
            (option for option in options if room - sum(option) >= _SHORTEST_BAR), options[-1]
        )
        axis = Axis(*self._ends, room - range_width - verdict_width)
        return vector_width, axis, range_width, verdict_width


class RowList(LineList):
    """Each row's prediction, once it is worked out."""

    def show(self, ids: Sequence[str], predictions: Sequence[str | None], labels: int) -> None:
        self._ids, self._predictions, self._labels = ids, predictions, labels
        self._longest = max(3, *map(width_of, ids))
        self.set_count(len(ids))

    def header(self, width: int) -> list[Line]:
        return [[Span(f"{fit('row', self._id_width(width))} says", "muted")]]

    def line(self, index: int, width: int) -> Line:
        id_width = self._id_width(width)
        name = Span(fit(self._ids[index], id_width) + " ")
        prediction = self._predictions[index]
        if prediction is None:
            return [name, Span("…", "muted")]
        if len(prediction) >= width - id_width:
            stars = prediction.count("*")
            return [name, Span(f"{stars} × *", "warning" if stars else "plain")]
        return [
            name,
            *(Span(value, "warning" if value == "*" else "plain") for value in prediction),
        ]

    def _id_width(self, width: int) -> int:
        return min(self._longest, max(width // 2, width - 1 - self._labels))


class CellList(LineList):
    """One row's cells: what a person goes by to settle a label."""

    HEADER_HEIGHT = 0

    def show(self, table: Table, row: int) -> None:
        self._cells = [
            (
                column.name,
                column.texts[row]
                if isinstance(column, TextColumn)
                else describe_cell(column.cell(row), column),
            )
            # Text is what the model did not see, so it comes first.
            for column in sorted(table.columns, key=lambda each: not isinstance(each, TextColumn))
        ]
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
