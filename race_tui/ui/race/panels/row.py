"""The question's row, as lines for the screen."""

from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import Table, TextColumn
from race_tui.ui.widgets.spans import Line, Span, Tone

_GAP = 3
_LONGEST_VALUE = 12
_LONGEST_SINGLE_COLUMN = 8


def row_lines(table: Table, row: int, asked: str, width: int) -> list[Line]:
    """Longer text comes first and in full, since the models did not see it. Values share lines."""
    lines: list[Line] = []
    cells: list[tuple[str, str, Tone]] = []
    for column in table.columns:
        if isinstance(column, TextColumn) and width_of(column.texts[row]) <= _LONGEST_VALUE:
            cells.append((column.name, " ".join(column.texts[row].splitlines()), "plain"))
        elif isinstance(column, TextColumn):
            first, *rest = column.texts[row].splitlines() or [""]
            lines.append([Span(f"{column.name}: ", "muted"), Span(first)])
            lines += [[Span(paragraph)] for paragraph in rest]
        elif column.name == asked:
            cells.append((column.name, "◂ ?", "accent"))
        else:
            cell = column.cell(row)
            tone: Tone = "warning" if cell.is_open else "plain"
            cells.append((column.name, describe_cell(cell, column), tone))
    return [*lines, *_grid(cells, width)]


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
                Span(" " * _GAP if line else ""),
                Span(fit(name, name_width), "accent" if tone == "accent" else "muted"),
                Span(fit(text, cell_width - name_width), tone),
            ]
        lines.append(line)
    return lines
