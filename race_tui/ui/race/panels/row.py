"""What a person goes by to answer: the question's row, and how its table was read."""

from collections.abc import Iterator

from race_tui.session.flags import as_flag
from race_tui.session.reports import words
from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import describe_cell
from race_tui.table.summary import limits_advice
from race_tui.table.table import Table, TextColumn
from race_tui.ui.dialogs import Page
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.spans import Line, Span, Tone, content
from race_tui.ui.widgets.text_lines import hanging

_GAP = 3
_LONG_RACE = 200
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


def notes_page(frame: Frame, *, is_live: bool) -> Page:
    def lines_for(width: int) -> list[Line]:
        lines: list[Line] = [[Span(frame.title, "strong")], []]
        for note in frame.notes:
            # An indented note belongs to the one before.
            bullet = Span("    " if note.startswith(" ") else "• ", "accent")
            lines += hanging(bullet, note.strip(), "plain", width)
        if is_live:
            lines += [[], *_advice(frame)]
        return [*lines, [Span(str(frame.path), "muted")]]

    page = Page("How the table was read", lines_for, key="i")
    page.panel.border_subtitle = content([Span("enter", "accent"), Span(" goes to the race")])
    return page


def _advice(frame: Frame) -> Iterator[Line]:
    snapshot = frame.snapshot
    if advice := limits_advice(snapshot.table, as_flag):
        yield [
            Span(f"{' '.join(advice)}, or with ", "warning"),
            Span("ctrl+l", "accent"),
            Span(" in the race.", "warning"),
        ]
    if snapshot.settings.confidence is None and snapshot.questions_left.proof > _LONG_RACE:
        proof = Span(f"A proof may take {words.about(snapshot.questions_left.proof)}. ")
        yield [
            proof,
            Span("ctrl+g", "accent"),
            Span(" in the race offers a confident stop instead."),
        ]
    yield [Span("Every answer is saved at once, so you can quit at any time and resume.")]
