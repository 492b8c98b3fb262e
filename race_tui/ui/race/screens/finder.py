"""Every answer in force, to find one and correct it."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from race_tui.race.moves import Answer
from race_tui.support.text import counted
from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import TextColumn
from race_tui.ui.navigation import AppScreen
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Query
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import fit_end, short_names
from race_tui.ui.widgets.spans import Line, Span


class _Answered(NamedTuple):
    step: str
    row: str
    column: str
    value: str
    context: str
    row_number: int


_HEADER = _Answered("step", "row", "column", "answer", "", 0)


def _answered(frame: Frame) -> list[_Answered]:
    """The last answer on each cell, the newest first."""
    table = frame.snapshot.table
    answers = [move for move in frame.snapshot.moves if isinstance(move, Answer)]
    latest = {(move.row, move.column): (step, move) for step, move in enumerate(answers, start=1)}
    rows = {move.row for move in answers}
    numbers = {row: number for number, row in enumerate(table.row_ids) if row in rows}
    texts = [column.texts for column in table.columns if isinstance(column, TextColumn)]
    return [
        _Answered(
            str(step),
            move.row,
            move.column,
            describe_cell(move.after, frame.column(move.column)),
            " · ".join(column[numbers[move.row]] for column in texts),
            numbers[move.row],
        )
        for step, move in sorted(latest.values(), key=lambda pair: -pair[0])
    ]


class _AnswerList(LineList, can_focus=False):
    def __init__(self, answers: list[_Answered]) -> None:
        super().__init__()
        self._all = self.shown = answers
        self._texts = [" ".join(answer[1:5]).casefold() for answer in answers]
        self._widths = [max(width_of(str(a[at])) for a in (_HEADER, *answers)) for at in range(4)]
        self._columns = tuple(dict.fromkeys(answer.column for answer in (_HEADER, *answers)))
        self._values = tuple(dict.fromkeys(answer.value for answer in (_HEADER, *answers)))
        self.empty_text = "No answer matches." if answers else "Nothing has been answered yet."

    def search(self, text: str) -> None:
        """A row whose id is the text comes first."""
        words = text.casefold().split()
        pairs = zip(self._all, self._texts, strict=True)
        found = (answer for answer, held in pairs if all(word in held for word in words))
        self.shown = sorted(found, key=lambda answer: [answer.row.casefold()] != words)
        self.set_count(len(self.shown), 0)

    def header(self, width: int) -> list[Line]:
        return [[Span(text, "muted") for text, _ in self._spans(_HEADER, width)]]

    def line(self, index: int, width: int) -> Line:
        return self._spans(self.shown[index], width)

    def _spans(self, answer: _Answered, width: int) -> Line:
        step, row, column = (min(wanted, width // 5) for wanted in self._widths[:3])
        value = min(self._widths[3], width * 2 // 5)
        shown = short_names(self._values, value)[self._values.index(answer.value)]
        name = short_names(self._columns, column)[self._columns.index(answer.column)]
        return [
            Span(fit(answer.step, step, right=True) + "  ", "muted"),
            Span(f"{fit_end(answer.row, row)}  {fit(name, column)}  "),
            Span(fit(shown, value) + "  ", "strong"),
            Span(fit(answer.context[:width], width - step - row - column - value - 8), "muted"),
        ]


class AnswerFinder(AppScreen):
    """Calls `then` with the cell that the person wants to correct."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "pick", key_display="↑↓", priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
    ]
    DEFAULT_CSS = """
    AnswerFinder Input { margin: 0 1 1 1; }
    AnswerFinder LineList { height: 1fr; }
    """

    def __init__(self, frame: Frame, then: Callable[[Query], object]) -> None:
        super().__init__()
        self._frame, self._then, self._list = frame, then, _AnswerList(_answered(frame))

    def compose(self) -> ComposeResult:
        with Vertical(classes="panel") as panel:
            panel.border_title = f"Correct one of {counted(len(self._list.shown), 'answer')}"
            panel.border_subtitle = "enter corrects it; later answers stay"
            yield Input(placeholder="search by row, column, answer or text", compact=True)
            yield self._list
        yield KeyFooter()

    def on_mount(self) -> None:
        self._list.search("")
        self.focus_next()

    def on_input_changed(self, message: Input.Changed) -> None:
        self._list.search(message.value)

    def on_input_submitted(self) -> None:
        self.on_line_list_selected()

    def on_line_list_selected(self) -> None:
        if self.is_active and self._list.count:
            answer = self._list.shown[self._list.cursor]
            self.action_back()
            self._then(Query.of(self._frame, answer.row_number, answer.column, is_correction=True))

    def action_move(self, lines: int) -> None:
        self._list.action_move(lines)
