"""The question in view: its row, what to know before answering, the prompt and the last answer."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalGroup

from race_tui.race.moves import Answer
from race_tui.race.verdict import numerals, words
from race_tui.session.reports import story
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import NumberColumn
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Query
from race_tui.ui.race.input.prompt import Prompt
from race_tui.ui.race.panels.row import row_lines
from race_tui.ui.race.panels.why import step_line
from race_tui.ui.race.values import SeenValues
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import ScrollingText, TextLines


class AskPanel(Vertical):
    DEFAULT_CSS = """
    AskPanel > VerticalGroup { dock: bottom; border-top: solid $foreground 20%; }
    AskPanel #last { max-height: 2; }
    """

    def __init__(self, prompt: Prompt) -> None:
        super().__init__(classes="panel")
        self.row, self._prompt = ScrollingText(), prompt
        self._advice, self._last = TextLines(), TextLines(id="last")

    def compose(self) -> ComposeResult:
        yield self.row
        yield VerticalGroup(self._advice, self._prompt, self._last)

    def show(self, frame: Frame, query: Query) -> None:
        snapshot, name = frame.snapshot, query.column.name
        title = f"correct {name}" if query.is_correction else f"what is {name}?"
        title = f"Row {query.row}: {title}"
        if item := snapshot.table.item_name:
            title = f"Item {snapshot.table.texts(query.row_number)[item]}: is this output right?"
        self.border_title = content([Span(title, "accent")])
        hint = "pgdn scrolls" if item else ""
        price = numerals.number(snapshot.settings.price(name))
        self.border_subtitle = f"costs {price}" if snapshot.settings.costs else hint
        self.row.show(lambda width: row_lines(snapshot.table, query.row_number, name, width))
        advice, last = list(_advice(frame, query)), list(_last(frame))
        self._advice.show(lambda width: advice)
        self._last.show(lambda width: last)
        self._prompt.ask(query)


def _advice(frame: Frame, query: Query) -> Iterator[Line]:
    column, known = query.column, describe_cell(query.known, query.column)
    if query.is_correction:
        yield [Span("recorded now: ", "muted"), Span(known)]
        return
    if frame.snapshot.waits_on_skipped:
        yield [Span(f"{words.WAITS_ON_SKIPPED} ^r asks them again.", "warning")]
    answers = (move for move in frame.snapshot.moves if isinstance(move, Answer))
    if any(move.row == query.row and move.column == column.name for move in answers):
        yield [Span("Answered in part. Know no more? Skip it.", "warning")]
    if isinstance(column, NumberColumn) and known != "any":
        yield [Span("known so far: ", "muted"), Span(known)]
    elif isinstance(column, NumberColumn) and (others := SeenValues(column).text):
        yield [Span("other rows have ", "muted"), Span(others)]


def _last(frame: Frame) -> Iterator[Line]:
    for move in frame.snapshot.moves[-1:]:
        if isinstance(move, Answer):
            yield [Span("last: ", "muted"), *step_line(frame, frame.recent[-1])]
        else:
            yield [Span("last: ", "muted"), Span(story.move_text(move, frame.snapshot.table))]
