"""How the table was read, and the ways to mend that."""

from collections.abc import Callable
from functools import partial

import numpy as np

from race_tui.support.errors import Fix
from race_tui.support.text import counted
from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import describe_row_cell
from race_tui.table.read import Reading
from race_tui.table.summary import column_kind, open_count
from race_tui.table.table import Column, TextColumn
from race_tui.ui.dialogs import ChoiceDialog
from race_tui.ui.setup.options import edit, fix_entry, option_entry
from race_tui.ui.setup.page import Entry, Host, StepPage, going_on, one_of, paragraphs, section
from race_tui.ui.setup.preparer import Findings
from race_tui.ui.widgets.spans import Line, Span
from race_tui.ui.widgets.text_lines import hanging, table_lines

_FILE_OPTIONS = (
    *("decimal", "sheet", "missing", "means", "limits", "classes", "qualifiers"),
    *("header", "delimiter", "encoding", "skip_rows", "keep_rows"),
)
_ROLES = {
    "label": "the label: the class to predict",
    "id": "the id: it names the rows",
    "numbers": "a feature that holds numbers",
    "categories": "a feature that holds categories",
    "ignore": "ignored: shown to you, kept from the models",
}
_SIMULATION = (
    "With no open cell there is nothing to ask. A simulation hides some, and answers itself."
)
_FILE = "Settle what the reader cannot know, such as whether 1,234 is more than a thousand."
_SAMPLES = 12
_ROWS = 5
_LONGEST_TEXT = 200


def reading_page(host: Host, found: Findings) -> StepPage:
    reading, table, draft = found.reading, found.reading.table, host.draft
    size = (len(table), "row"), (len(table.features), "feature"), (table.open_cells, "open cell")
    overview = partial(_overview, reading)
    entries = [going_on(host, ", ".join(counted(*each) for each in size), overview)]
    if reading.label_guessed:
        guess = f"{table.label_name} is the label only because it comes last"
        other = fix_entry(host, Fix("label", "COLUMN", is_example=True), reading.header, ())
        entries.append(
            Entry(guess, "", other.act, ["Press enter to name the label."], "!", "warning")
        )
    is_simulated = draft.spec.oracle is not None
    if is_simulated or not table.open_cells:
        toggle = partial(host.change, draft.simulated(not is_simulated))
        value = "hide some cells, and watch"
        entries.append(one_of("Simulate", value, toggle, [_SIMULATION], is_chosen=is_simulated))
    entries.append(file_options(host))
    if fixes := [fix for fix in reading.alternatives if draft.takes(fix.field)]:
        # The last notes are those that a fix undoes. The first ones describe the columns.
        decisions = reading.notes[::-1]
        entries += section("To read it otherwise")
        entries += (fix_entry(host, fix, reading.header, decisions) for fix in fixes)
    entries += section("column", _columns_text("kind", "open", "holds"))
    if table.id_name is not None:
        ids = ", ".join(table.row_ids[:_SAMPLES])
        act = partial(_ask_role, host, reading, table.id_name)
        entries.append(Entry(table.id_name, _columns_text("id", "", ids), act, [ids]))
    label_first = sorted(table.columns, key=lambda column: column.name != table.label_name)
    entries += (
        _column_entry(host, reading, column, found.held[column.name]) for column in label_first
    )
    return StepPage("Was the table read correctly?", entries)


def _overview(reading: Reading, width: int) -> list[Line]:
    """The reader's notes, and then the first rows as they were read."""
    table, columns = reading.table, reading.table.columns[:_SAMPLES]
    rows = [
        [name, *(_cell_text(column, row) for column in columns)]
        for row, name in enumerate(table.row_ids[:_ROWS])
    ]
    header = [table.id_name or "row", *(column.name for column in columns)]
    return [*paragraphs(reading.notes, width), [], *table_lines(header, rows, width)]


def _cell_text(column: Column, row: int) -> str:
    return describe_row_cell(column, row)[:_LONGEST_TEXT]


def file_options(host: Host) -> Entry:
    value = "decimal mark, sheet, words, lines to skip"
    return Entry("File options…", value, partial(_ask_which, host), [_FILE])


def _ask_which(host: Host) -> None:
    options = [option_entry(host, field) for field in _FILE_OPTIONS]
    width = max(len(option.name) for option in options) + 2
    texts = [option.name.ljust(width) + option.value for option in options]
    acts = [option.act for option in options if option.act]
    host.ask(ChoiceDialog("File options", texts, lambda at: acts[at]()))


def _columns_text(kind: str, count: str, held: str) -> str:
    return f"{kind:<8} {count:>6}  {held}"


def _column_entry(host: Host, reading: Reading, column: Column, held: str) -> Entry:
    table, is_label = reading.table, column.name == reading.table.label_name
    count = open_count(column)
    return Entry(
        column.name,
        _columns_text(column_kind(column, table), f"{count:,}" if count else "", held),
        partial(_ask_role, host, reading, column.name),
        partial(_cells, column, held),
        "★" if is_label else " ",
        "strong" if is_label else "muted" if isinstance(column, TextColumn) else "plain",
    )


def _cells(column: Column, held: str, width: int) -> list[Line]:
    """The first cells as they were read, with the open ones beside them."""
    lines = hanging(Span(""), f"{column.name}: {held}", "plain", width)
    if isinstance(column, TextColumn):
        rows = range(min(_SAMPLES, len(column.texts)))
        return lines + [[Span(fit(_cell_text(column, row), width), "muted")] for row in rows]
    for title, flags in (("precise: ", ~column.open), ("open: ", column.open)):
        first = np.flatnonzero(flags)[: 20 * _SAMPLES].tolist()
        texts = dict.fromkeys(_cell_text(column, row) for row in first)
        shown = fit("; ".join(list(texts)[:_SAMPLES]), 2 * (width - width_of(title)) - 10)
        lines += hanging(Span(title, "muted"), shown, "plain", width)
    return lines


def _ask_role(host: Host, reading: Reading, name: str) -> None:
    draft = host.draft
    acts: dict[str, Callable[[], object]] = {
        text: partial(host.change, draft.with_text(field, name)) for field, text in _ROLES.items()
    }
    if (plain := draft.without_role(name)) != draft:
        acts["as the reader finds it"] = partial(host.change, plain)
    if name == reading.table.label_name:
        unlabelled = draft.with_text("unlabelled", True)
        acts["no label, and no other column is"] = partial(host.change, unlabelled)
    if any(column.name == name for column in reading.table.numbers):
        acts["within limits that I know…"] = partial(edit, host, "limits", "", example=f"{name}=")
    acts["it holds a word that means something…"] = partial(
        edit, host, "means", "", example=f"{name}:"
    )
    host.ask(ChoiceDialog(f"What is {name}?", list(acts), lambda at: [*acts.values()][at]()))
