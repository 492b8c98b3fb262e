"""The open questions in the strategy's order. Only those in view are ever spelled out."""

from collections.abc import Iterator

from race_tui.race.places import value_columns
from race_tui.race.ranking import Question
from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import describe_cell
from race_tui.ui.race.frame import QUESTIONS_AT_ONCE, Frame
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import fit_end, short_names, widest
from race_tui.ui.widgets.spans import Line, Span


class QuestionList(LineList):
    """The ranked questions, with a cursor on the one to ask."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(classes="panel")
        self._frame, table = frame, frame.snapshot.table
        self._pages: dict[int, list[Question]] = {}
        self._longest_row = max(3, width_of(max(table.row_ids, key=len)))
        asked = (column.name for column in frame.problem.table.askable if column.open.any())
        self._columns = tuple(dict.fromkeys(["column", *asked]))

    def show(self, frame: Frame, cursor: int) -> None:
        self._frame, self._pages, snapshot = frame, {0: frame.first_questions}, frame.snapshot
        self.border_title = f"Questions, {'drawn at random' if snapshot.is_drawn else 'best first'}"
        skipped = f", {len(snapshot.skipped):,} skipped" if snapshot.skipped else ""
        self.border_subtitle = f"{len(snapshot.ranking):,} open{skipped}"
        self.set_count(len(snapshot.ranking), cursor)

    def highlight(self, row_number: int, column: str) -> None:
        """Put the cursor on the question about a cell."""
        snapshot = self._frame.snapshot
        position = [each.name for each in value_columns(snapshot.table)].index(column)
        self.set_count(self.count, snapshot.ranking.rank_of(row_number, position))

    @property
    def question(self) -> Question | None:
        return self._question(self.cursor) if self.count and not self._frame.has_ended else None

    def lines(self, shown: range, width: int) -> Iterator[Line]:
        table, row_width = self._frame.snapshot.table, min(self._longest_row, width // 4)
        if table.item_name:
            # Without E and J, which would tell whether the leader gave the output.
            yield [Span(f"{fit_end('item', row_width)}  output", "muted")]
            for question in map(self._question, shown):
                item, *_, output = table.texts(question.row_number).values()
                yield [Span(fit(f"{fit_end(item, row_width)}  {output[:width]}", width))]
            return
        room = width - row_width - 10  # For the gaps, E and J.
        name_width = min(widest(self._columns), room * 3 // 4)
        names = dict(zip(self._columns, short_names(self._columns, name_width), strict=True))

        def cells(row: str, column: str, known: str, e: object, j: object) -> Line:
            start = f"{fit_end(row, row_width)}  {fit(names.get(column, column), name_width)}  "
            return [Span(start), Span(fit(known, room - name_width), "muted"), Span(f" {e} {j:>3}")]

        yield [Span(text, "muted") for text, _ in cells("row", "column", "known", "E", "J")]
        for each in map(self._question, shown):
            known = describe_cell(each.known, table.values(each.column))
            yield cells(each.row, each.column, known, int(each.narrows), len(each.separates))

    def _question(self, index: int) -> Question:
        page, at = divmod(index, QUESTIONS_AT_ONCE)
        if page not in self._pages:
            first = page * QUESTIONS_AT_ONCE
            self._pages[page] = self._frame.snapshot.ranking[first : first + QUESTIONS_AT_ONCE]
        return self._pages[page][at]
