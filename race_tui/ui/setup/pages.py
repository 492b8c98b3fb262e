"""What each page of the set-up asks and offers, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from race_tui.options.groups import COMMON, OPTIONS
from race_tui.options.race import GOAL
from race_tui.race.verdict import words
from race_tui.support.errors import InputError
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text, fit
from race_tui.table.formats.datasets import BUILT_IN
from race_tui.ui.files import file_entries
from race_tui.ui.goals import CONFIDENT_GOALS, PROOF, Goal
from race_tui.ui.setup.draft import Draft
from race_tui.ui.setup.editing import Editor, shown
from race_tui.ui.setup.preparer import Prepared, Preview
from race_tui.ui.widgets.menu import Entries, Entry
from race_tui.ui.widgets.spans import Line, Span
from race_tui.ui.widgets.text_lines import LinesFor, bullets

GOALS = (*CONFIDENT_GOALS[:2], PROOF)
_BUDGETS = (30, 100)
_SAMPLES = 6
_WIDEST_CELL = 18
_WHAT_A_TABLE_IS = (
    "A table has a row for each case. A cell may be imprecise: a blank, <0.5, 30-39 or cat|dog. "
    "Models race on it, and you are asked only about the cells that decide which is best."
)


@dataclass(frozen=True)
class Question:
    """A page: a question above its answers, and a panel beside them."""

    title: str
    entries: Entries
    panel_title: str
    panel: LinesFor
    note: str = ""
    cursor: int | None = 0
    hint: str = "type to filter"


def which_file(then: Callable[[str], None]) -> Question:
    entries = partial(file_entries, then, list(BUILT_IN))
    about = [[Span(_WHAT_A_TABLE_IS)]]
    hint = "type or paste a path, or part of a name"
    return Question("Which table?", entries, "What it is for", lambda width: about, hint=hint)


def which_label(editor: Editor, preview: Preview, go_on: Callable[[Draft], None]) -> Question:
    """Enter alone takes a column only if it is clearly the label."""
    draft, header = editor.draft, preview.grid.header

    def without_labels(own: str) -> None:
        unlabelled = draft.with_text("unlabelled", True)
        if draft.texts(own) or (own == "predictions" and draft.texts("models")):
            go_on(unlabelled)
        else:
            replace(editor, draft=unlabelled, change=go_on).ask_value(own, draft.data)

    take = replace(editor, change=go_on).state
    entries = [
        Entry(name, _values(texts), partial(take, "label", name))
        for name, texts in preview.grid.columns.items()
    ]
    about = "no row is labelled yet, and I have predictions"
    entries.append(
        Entry("None of these", about, partial(without_labels, "predictions"), tone="accent")
    )
    about = "I will judge the models' outputs right or wrong"
    entries.append(Entry("Free text", about, partial(without_labels, "outputs"), tone="accent"))
    return Question(
        "Which column should the models predict?",
        entries,
        f"The first of {counted(preview.rows, 'row')}",
        partial(_first_rows, preview),
        cursor=None if preview.label is None else header.index(preview.label),
        hint="type part of its name, or use the arrows",
    )


def _values(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, texts)))
    values = [text[:_WIDEST_CELL] for text in distinct[:_SAMPLES]]
    return ", ".join([*values, *["…"] * (len(distinct) > _SAMPLES)])


def _first_rows(preview: Preview, width: int) -> list[Line]:
    """Cut off at the width."""
    header, *rows = (
        [fit(cell[:99], _WIDEST_CELL).rstrip() for cell in row[:width]]
        for row in (preview.grid.header, *preview.grid.rows[:30])
    )
    lines = columns_text(header, rows, left=range(width)).splitlines()
    return [[Span(fit(line, width), "plain" if at else "strong")] for at, line in enumerate(lines)]


def how_long(
    editor: Editor,
    found: Prepared,
    forecasts: Mapping[Goal, str],
    start: Callable[[Draft], None],
    more: Entry,
) -> Question:
    """`forecasts` holds those that have been worked out so far. Choosing a goal starts the race."""
    draft, problem, verdict = editor.draft, found.problem, found.verdict
    open_ended = draft.without("budget").without("confidence").without("within")

    def budget_entry(count: int) -> Entry:
        act = partial(start, open_ended.with_text("budget", str(count)))
        return Entry(counted(count, "answer"), "then take the leader", act)

    def goal_entry(goal: Goal) -> Entry:
        aimed = open_ended
        for name, value in goal._asdict().items():
            aimed = aimed.with_text(name, str(value)) if value else aimed
        text = goal.text(verdict.loss, problem.table)
        return Entry(text[0].upper() + text[1:], forecasts.get(goal, "…"), partial(start, aimed))

    first, note = _metric_proposal(editor, found)
    if stated := [f"{OPTIONS[n].title} {shown(text)}" for n, text in draft.given if n in GOAL]:
        first.append(Entry("As stated", ", ".join(stated).lower(), partial(start, draft)))
    budgets = [budget_entry(count) for count in _BUDGETS if count < problem.table.open_cells]
    goals = [goal_entry(goal) for goal in GOALS if forecasts.get(goal) != ""]
    if not verdict.status.is_asking:
        budgets, goals = (
            [],
            [Entry("See the result", "nothing needs asking", partial(start, draft))],
        )
    if not (problem.table.open_cells or draft.simulated):
        simulate = partial(editor.change, replace(draft, simulated=True))
        goals.append(Entry("Watch a simulation", "it hides cells, and answers itself", simulate))

    def entries(typed: str) -> list[Entry]:
        is_count = typed.isdecimal() and len(typed) < 10
        return [*first, *([budget_entry(int(typed))] if is_count else budgets), *goals, more]

    def about(width: int) -> list[Line]:
        worth = words.worth(verdict) or f"{words.headline(verdict)}."
        opening = " ".join([*words.opening(verdict), worth])
        return [[Span(opening)], [], *bullets(problem.notes, width, "muted")]

    title = f"{problem.pool_description} on {counted(verdict.scope.rows, verdict.loss.case)}"
    hint = "type a number of answers, or choose"
    return Question("How many answers, or how sure?", entries, title, about, note, hint=hint)


def _metric_proposal(editor: Editor, found: Prepared) -> tuple[list[Entry], str]:
    """Unless the person has said what counts, a rare class calls for F1."""
    draft, facts = editor.draft, found.verdict.facts
    rare = None if facts is None or found.problem.table.item_name else facts.rare
    if rare is None or draft.texts("metric") or draft.texts("penalties"):
        return [], ""
    name = rare.name
    reason = f"The class {name} seems rare, and by accuracy the winner may seldom find it."
    if len(found.problem.table.classes) > 2:
        title, by_f1 = "Race by macro-F1", draft.with_text("metric", "macro-f1")
    else:
        title, by_f1 = f"Race by the F1 of {name}", draft.with_text("metric", "f1")
        by_f1 = by_f1.with_text("positive", name)
    act = partial(editor.change, by_f1)
    return [Entry(title, "recommended for a rare class", act, tone="accent")], reason


def more_options(editor: Editor, found: Prepared | None, first: Sequence[Entry]) -> Question:
    """Every option that applies, the most used on top."""
    names = sorted(editor.draft.offered(), key=lambda name: (*COMMON, name).index(name))
    fixes = found.problem.alternatives if found else ()
    entries = [*first, *map(editor.option_entry, names)]
    entries += [editor.fix_entry(fix) for fix in fixes if fix.field in names]
    command = [[Span(editor.draft.command)]]
    return Question("More options", entries, "The same from a shell", lambda width: command)


def refusal(editor: Editor, error: InputError, last: Sequence[Entry]) -> Question:
    """The first open question with its ways out. The panel has any others."""
    question, *others = error.questions
    offered = {*editor.draft.offered(), "truth"}
    entries = [editor.fix_entry(fix) for fix in question.fixes if fix.field in offered]
    if question.field is not None and question.field in offered:
        stated = editor.option_entry(question.field)
        entries.append(stated._replace(name=f"{stated.name}…"))
    entries += last
    title = f"Then {counted(len(others), 'more thing')} to settle" if others else ""
    about = partial(bullets, [other.message for other in others])
    note, hint = question.message, "choose with the arrows, or type"
    return Question("Before it can go on", entries, title, about, note, None, hint)
