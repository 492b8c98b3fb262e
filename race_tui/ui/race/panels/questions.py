"""The open questions in the strategy's order. Only those in view are ever spelled out."""

from decimal import ROUND_CEILING, ROUND_FLOOR

from race_tui.race.places import value_columns
from race_tui.race.ranking import Question
from race_tui.support.text_table import fit, width_of
from race_tui.table.cells import Interval
from race_tui.table.notation.cells import describe_cell
from race_tui.table.notation.numbers import round_towards
from race_tui.table.table import TextColumn
from race_tui.ui.race.frame import QUESTIONS_AT_ONCE, Frame
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import fit_end, short_names
from race_tui.ui.widgets.spans import Line, Span

_ENOUGH_OF_A_NAME = 17
_KNOWN_WIDTH = 16
_LEAST_KNOWN_WIDTH = 6
_ROOMY = 56
_OTHER_CELLS = 25
"""About the width of a line without what is known."""


class QuestionList(LineList):
    """The ranked questions, with a cursor on the one to ask."""

    def __init__(self, frame: Frame, title: str) -> None:
        super().__init__(classes="panel")
        self._title = title
        self._frame, table = frame, frame.snapshot.table
        self._pages: dict[int, list[Question]] = {}
        self._longest_row = max(3, width_of(max(table.row_ids, key=len)))
        asked = (c.name for c in table.askable if c.open.any())
        self._columns = tuple(dict.fromkeys(["column", *asked]))
        texts = [column for column in table.columns if isinstance(column, TextColumn)]
        longest = max(texts, key=lambda column: sum(map(len, column.texts[:50])), default=None)
        self._text = None if frame.snapshot.pool.reads_features else longest
        """Shown in place of what is known, where that is always "any label"."""
        self.empty_text = "No question is left."

    def show(self, frame: Frame, cursor: int) -> None:
        self._frame, self._pages, snapshot = frame, {0: frame.first_questions}, frame.snapshot
        is_drawn = snapshot.audit is not None and snapshot.audit.is_drawn
        order = "drawn at random" if is_drawn else f"best first: {len(snapshot.ranking):,}"
        self.border_title = f"{self._title}, {order}"
        self.border_subtitle = f"{len(snapshot.skipped):,} skipped" if snapshot.skipped else ""
        self.set_count(len(snapshot.ranking), cursor)

    def highlight(self, row_number: int, column: str) -> None:
        """Put the cursor on the question about a cell."""
        snapshot = self._frame.snapshot
        position = [each.name for each in value_columns(snapshot.table)].index(column)
        self.set_count(self.count, snapshot.ranking.rank_of(row_number, position))

    @property
    def question(self) -> Question | None:
        return self._question(self.cursor) if self.count else None

    def header(self, width: int) -> list[Line]:
        known = "known" if self._text is None else self._text.name
        cells = self._cells(width, "#", "row", "column", known, "score", "E", "ΣJ")
        return [[Span(text, "muted") for text, _ in cells]]

    def line(self, index: int, width: int) -> Line:
        question = self._question(index)
        figures = score_text(question.score), int(question.narrows), len(question.separates)
        cell = question.row, question.column, self._known(question, room=width - _OTHER_CELLS)
        return self._cells(width, str(index + 1), *cell, *map(str, figures))

    def _question(self, index: int) -> Question:
        page, at = divmod(index, QUESTIONS_AT_ONCE)
        if page not in self._pages:
            first = page * QUESTIONS_AT_ONCE
            self._pages[page] = self._frame.snapshot.ranking[first : first + QUESTIONS_AT_ONCE]
        return self._pages[page][at]

    def _cells(self, width: int, *texts: str) -> Line:
        """In a narrow panel the rank gives way, and then what is known."""
        rank, row, column, known, score, narrows, separates = texts
        digits = max(2, len(str(len(self._frame.snapshot.pool) - 1)))
        figures = f"{score:>6} {narrows} {separates:>{digits}}"
        rank = f"{rank:>{len(str(self.count))}}  " if width >= _ROOMY else ""
        row_width = min(self._longest_row, width // 4)
        room = width - len(rank) - row_width - 2 - len(figures)
        longest = max(map(width_of, self._columns))
        name_width = min(longest, max(_ENOUGH_OF_A_NAME, room - _KNOWN_WIDTH), room)
        if room - name_width < _LEAST_KNOWN_WIDTH:
            known, name_width = "", room
        if column in self._columns:
            column = short_names(self._columns, name_width)[self._columns.index(column)]
        return [
            Span(rank, "muted"),
            Span(f"{fit_end(row, row_width)} {fit(column, name_width)} "),
            Span(fit(known, room - name_width), "muted"),
            Span(figures),
        ]

    def _known(self, question: Question, *, room: int) -> str:
        """A long range is rounded outwards, so that it still holds."""
        if self._text is not None:
            return self._text.texts[question.row_number][:200]
        known, column = question.known, self._frame.column(question.column)
        if isinstance(known, Interval) and len(describe_cell(known, column)) > room:
            low = round_towards(known.low, 2, ROUND_FLOOR)
            known = Interval(low, round_towards(known.high, 2, ROUND_CEILING))
        return describe_cell(known, column)


def score_text(score: float) -> str:
    """At most five characters."""
    if 0 < score < 1:
        return f"{score:.3f}"
    if 1 <= score < 1e5:
        return f"{score:.{1 if score < 999.9 else 0}f}"
    return f"{score:.0e}" if score else "0"
