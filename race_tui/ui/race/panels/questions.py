"""The open questions in the strategy's order. Only those in view are ever spelled out."""

from decimal import ROUND_CEILING, ROUND_FLOOR

from textual.containers import Vertical

from race_tui.race.ranking import Question
from race_tui.race.snapshot import Snapshot
from race_tui.support.text import counted, listed
from race_tui.table.cells import Interval
from race_tui.table.notation.cells import describe_cell
from race_tui.table.notation.numbers import round_towards
from race_tui.table.table import TextColumn, ValueColumn
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, fit, width_of
from race_tui.ui.widgets.text_lines import TextLines

_ENOUGH_OF_A_NAME = 17
_KNOWN_WIDTH = 16
_ROUGH_WIDTH = 12
_SCORE_WIDTH = 7
_ROOMY = 56


def column_of(snapshot: Snapshot, question: Question) -> ValueColumn:
    column = snapshot.table.column(question.column)
    assert not isinstance(column, TextColumn)
    return column


def effects(snapshot: Snapshot, question: Question, width: int) -> list[Line]:
    """E and J in words, with as many rivals named as fit."""
    narrows = "may narrow" if question.narrows else "cannot narrow"
    rivals, start = question.separates, "may set it apart from ◆ "
    named = (start + listed(rivals, most) for most in range(12, 1, -1))
    apart = next(
        (text for text in named if width_of(text) + 2 <= width),
        start + counted(len(rivals), "rival"),
    )
    return [
        [Span("E ", "strong"), Span(f"{narrows} the bar of ★ {snapshot.leader}", "muted")],
        [Span("J ", "strong"), Span(apart if rivals else "sets it apart from no rival", "muted")],
    ]


class QuestionList(LineList):
    """The ranked questions, with a cursor on the one to ask."""

    _snapshot: Snapshot

    def show(self, snapshot: Snapshot, cursor: int) -> None:
        if not hasattr(self, "_snapshot"):
            table = snapshot.table
            self._longest_row = max(3, *map(width_of, table.row_ids))
            values = (column for column in table.columns if not isinstance(column, TextColumn))
            self._longest_column = max(6, *(width_of(column.name) for column in values))
            self.empty_text = "No question is left."
        self._snapshot = snapshot
        self.set_count(len(snapshot.ranking), cursor)

    @property
    def question(self) -> Question | None:
        return self._snapshot.ranking[self.cursor] if self.count else None

    def header(self, width: int) -> list[Line]:
        cells = self._cells(width, "#", "row", "column", "known", "score", "E", "ΣJ")
        return [[Span("".join(cells), "muted")]]

    def line(self, index: int, width: int) -> Line:
        question = self._snapshot.ranking[index]
        rank, row, column, known, figures = self._cells(
            width,
            str(index + 1),
            question.row,
            question.column,
            _known(question, column_of(self._snapshot, question), rough=width < _ROOMY),
            _score(question.score),
            str(int(question.narrows)),
            str(len(question.separates)),
        )
        return [Span(rank, "muted"), Span(row + column), Span(known, "muted"), Span(figures)]

    def _cells(self, width: int, *texts: str) -> tuple[str, ...]:
        """In a narrow panel the rank and score give way, since the order tells of both."""
        rank, row, column, known, score, narrows, separates = texts
        figures = f"{score:>{_SCORE_WIDTH}}" * (width >= _ROOMY) + f" {narrows} {separates:>3}"
        rank = f"{rank:>{len(str(self.count))}}  " * (width >= _ROOMY)
        row_width = min(self._longest_row, width // 4)
        room = width - len(rank) - row_width - 1 - len(figures)
        if width >= _ROOMY:
            column_width = min(self._longest_column + 1, room - _KNOWN_WIDTH)
        else:
            # Each line shares out its own room, with what is known against the figures.
            enough = min(width_of(column), _ENOUGH_OF_A_NAME, room - 1)
            column_width = max(enough, room - 1 - width_of(known))
        return (
            rank,
            fit(row, row_width) + " ",
            fit(column, column_width) + " ",
            fit(known, room - column_width - 1),
            figures,
        )


def _known(question: Question, column: ValueColumn, *, rough: bool) -> str:
    """A long range is rounded outwards, so that it still holds."""
    known = question.known
    text = describe_cell(known, column)
    if not rough or not isinstance(known, Interval) or len(text) <= _ROUGH_WIDTH:
        return text
    low = round_towards(known.low, 2, ROUND_FLOOR)
    high = round_towards(known.high, 2, ROUND_CEILING)
    return describe_cell(Interval(low, high), column)


def _score(score: float) -> str:
    if 0.001 <= score < 1:
        return f"{score:.3f}"
    if 1 <= score < 1e6:
        return f"{score:.{1 if score < 1000 else 0}f}"
    return f"{score:.0e}" if score else "0"


class QuestionPanel(Vertical):
    """The list of questions, and what E and J mean for the highlighted one."""

    DEFAULT_CSS = """
    QuestionPanel QuestionList { height: 1fr; }
    QuestionPanel TextLines { height: 2; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self) -> None:
        self.questions, self._effects = QuestionList(), TextLines()
        super().__init__(self.questions, self._effects, classes="panel")

    def show(self, frame: Frame, rank: int) -> None:
        self._snapshot = snapshot = frame.snapshot
        self.questions.show(snapshot, rank)
        self.border_title = f"Questions, best first: {len(snapshot.ranking):,}"
        self.border_subtitle = f"{len(snapshot.skipped):,} skipped" if snapshot.skipped else ""

    def follow_cursor(self) -> None:
        if (question := self.questions.question) is not None:
            self._effects.show(lambda width: effects(self._snapshot, question, width))
