"""The row that a question is about: what a person goes by to answer it."""

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from race_tui.race.ranking import Question
from race_tui.table.cells import Options
from race_tui.table.notation.cells import describe_cell, sorted_names
from race_tui.table.table import Table, TextColumn
from race_tui.ui.race.choices import CHOICE_LINES, keys_for
from race_tui.ui.widgets.spans import Line, Span, Tone, content, fit, width_of

_GAP = 3
_LONGEST_VALUE = 12
_LONGEST_SINGLE_COLUMN = 8


def row_lines(table: Table, question: Question, width: int) -> list[Line]:
    """Longer text comes first and in full, since the models did not see it. Values share lines."""
    row = question.row_number
    lines: list[Line] = []
    cells: list[tuple[str, str, Tone]] = []
    for column in table.columns:
        if isinstance(column, TextColumn) and width_of(column.texts[row]) <= _LONGEST_VALUE:
            cells.append((column.name, " ".join(column.texts[row].splitlines()), "plain"))
        elif isinstance(column, TextColumn):
            first, *rest = column.texts[row].splitlines() or [""]
            lines.append([Span(f"{column.name}: ", "muted"), Span(first)])
            lines += [[Span(paragraph)] for paragraph in rest]
        elif column.name == question.column:
            cells.append((column.name, "◂ ?", "accent"))
        else:
            cell = column.cell(row)
            tone: Tone = "warning" if cell.is_open else "plain"
            cells.append((column.name, describe_cell(cell, column), tone))
    return [*lines, *_grid(cells, width), *_long_choice(table, question)]


def _long_choice(table: Table, question: Question) -> list[Line]:
    """The prompt has room for only a few lines of names."""
    known, column = question.known, table.column(question.column)
    if not isinstance(known, Options) or len(known.names) <= CHOICE_LINES:
        return []
    assert not isinstance(column, TextColumn)
    key_of = {name: f"[{key}] " for key, name in keys_for(column).items()}
    names = sorted_names(known.names)
    choices = ([Span(key_of.get(name, "    "), "accent"), Span(name)] for name in names)
    return [[], [Span(f"{question.column} is one of", "strong")], *choices]


def _grid(cells: list[tuple[str, str, Tone]], width: int) -> list[Line]:
    lines: list[Line] = []
    name_width = max(width_of(name) for name, _, _ in cells) + 1
    cell_width = name_width + max(width_of(text) for _, text, _ in cells)
    if cell_width > width:
        return [[Span(f"{name}: ", "muted"), Span(text, tone)] for name, text, tone in cells]
    across = (width + _GAP) // (cell_width + _GAP) if len(cells) > _LONGEST_SINGLE_COLUMN else 1
    for start in range(0, len(cells), across):
        line: list[Span] = []
        for name, text, tone in cells[start : start + across]:
            line += [
                Span(" " * _GAP * bool(line)),
                Span(fit(name, name_width), "accent" if tone == "accent" else "muted"),
                Span(fit(text, cell_width - name_width), tone),
            ]
        lines.append(line)
    return lines


class RowCells(Widget):
    DEFAULT_CSS = "RowCells { height: auto; padding: 0 1; }"

    _shown: tuple[Table, Question] | None = None

    def show(self, table: Table, question: Question) -> None:
        self._shown = table, question
        self.refresh(layout=True)

    def render(self) -> Content:
        return self._content(self.size.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._content(width).get_height(self.styles.get_rules(), width) if width else 0

    def _content(self, width: int) -> Content:
        return content(*row_lines(*self._shown, width)) if self._shown else Content()
