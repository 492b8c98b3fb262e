"""The small choices of a running race. Each asks in a dialog, and then requests its change."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from race_tui.race.moves import Answer
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict.figures import Basis
from race_tui.race.verdict.status import Status
from race_tui.race.verdict.verdict import Verdict
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.table.cells import Interval
from race_tui.table.notation.answers import parse_answer
from race_tui.table.notation.cells import describe_cell, spell_cell
from race_tui.table.table import NumberColumn, TextColumn
from race_tui.ui.dialogs import ChoiceDialog, TextDialog
from race_tui.ui.goals import CONFIDENT_GOALS, PROOF, Goal
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Query
from race_tui.ui.race.writer import Request
from race_tui.ui.shell import ShellApp
from race_tui.ui.task import Task
from race_tui.ui.widgets.menu import Entry

_MORE_QUESTIONS = (10, 1, 25, 100)
_MARGINS = (0.05, 0.03, 0.02, 0.01)
_GOAL = "A confident stop draws some questions at random. The counts are forecasts."
_MEASURE = "The race asks where models disagree. A score needs answers on rows drawn at random."
_LIMITS = (
    "A blank may hold a number of any size, which makes a race long. State only limits that you "
    "know to hold: the verdict will rest on them."
)


def can_go_on(snapshot: Snapshot) -> bool:
    is_unfinished = snapshot.guarantee or snapshot.rows_to_measure or not snapshot.winner
    return not snapshot.status.is_asking and bool(is_unfinished)


def go_on(app: ShellApp, frame: Frame, request: Request) -> None:
    """Lift whatever has ended the race."""
    snapshot = frame.snapshot
    if snapshot.status is Status.STALLED:
        request(requeue)
    elif snapshot.winner and not snapshot.rows_to_measure:
        choose_goal(app, frame, request)
    else:
        _set_within_budget(app, snapshot, request)


def _set_within_budget(app: ShellApp, snapshot: Snapshot, request: Request, **goal: Any) -> None:
    """Set a goal. If the budget is spent, ask for a larger one too."""

    def set_goal(**budget: int | None) -> None:
        request(lambda session: session.set_goal(**goal, **budget, by="keyboard"))

    if snapshot.budget_left != 0:
        set_goal()
        return
    spent = snapshot.settings.budget or 0
    acts = {counted(n, "more answer"): partial(set_goal, budget=spent + n) for n in _MORE_QUESTIONS}
    acts["until the end"] = partial(set_goal, budget=None)
    app.push_screen(ChoiceDialog("Go on for how long?", acts))


def choose_goal(app: ShellApp, frame: Frame, request: Request) -> None:
    settings = frame.snapshot.settings
    own = [Goal(settings.confidence or 0.95, settings.within)] if settings.within else []
    goals = [*dict.fromkeys([*own, *CONFIDENT_GOALS]), PROOF]
    aim = partial(_set_within_budget, app, frame.snapshot, request)
    loss, table = frame.snapshot.loss, frame.problem.table
    entries = [Entry(goal.text(loss, table), "…", partial(aim, **goal._asdict())) for goal in goals]

    def forecast(goal: Goal, progress: Progress) -> str:
        return goal.forecast(frame.race_at(frame.snapshot.step))

    def show(at: int, answers: str) -> None:
        entries[at] = entries[at]._replace(value=answers)
        dialog.menu.reword(entries)

    app.push_screen(dialog := ChoiceDialog("How sure do you need to be?", entries, note=_GOAL))
    # One job for each goal, so that a choice never waits for them all.
    for at, goal in enumerate(goals):
        Task(dialog, draws_first=True).run(partial(forecast, goal), partial(show, at))


def margins_to_measure(verdict: Verdict) -> list[float]:
    """Those that would tell the leader's score more closely than it is surely known."""
    score = verdict.score
    if score is None or score.basis is Basis.ESTIMATE:
        return list(_MARGINS)
    return [margin for margin in _MARGINS if 2 * margin < score.range[1] - score.range[0]]


def measure(app: ShellApp, frame: Frame, request: Request) -> None:
    aim = partial(_set_within_budget, app, frame.snapshot, request)
    acts = {f"to ±{m:.0%}": partial(aim, measure=m) for m in margins_to_measure(frame.verdict)}
    app.push_screen(ChoiceDialog(f"Measure {frame.verdict.leader} how closely?", acts, _MEASURE))


def requeue(session: Session) -> None:
    session.requeue(by="keyboard")


def state_limits(app: ShellApp, frame: Frame, request: Request) -> None:
    """Each offer holds every end that its column shows, so it contradicts no cell."""
    table = frame.snapshot.table
    columns = [column for column in table.numbers if column.unbounded_cells]
    seen = {c.name: c.observed for c in columns if c.observed and c.observed.is_open}

    def adopt(limits: Mapping[str, Interval]) -> None:
        request(lambda session: session.state_limits(limits, by="keyboard"))

    def edit(column: NumberColumn) -> None:
        def accept(text: str) -> None:
            limit = parse_answer(text, column, table)
            if not isinstance(limit, Interval) or not limit.is_open:
                raise InputError("give a range, such as 0 to 100, or one end, such as >=0")
            adopt({column.name: limit})

        text = spell_cell(seen[column.name], table.decimal) if column.name in seen else ""
        title = f"What can {column.name} hold?"
        app.push_screen(TextDialog(title, text, accept, note="Such as 0 to 100, or >=0."))

    acts = {"Take every range below": partial(adopt, seen)} if seen else {}
    for column in columns:
        limit = describe_cell(seen[column.name], column) if column.name in seen else "any"
        text = f"{column.name}: {limit}, for {counted(column.unbounded_cells, 'cell')}…"
        acts[text] = partial(edit, column)
    app.push_screen(ChoiceDialog("What can these columns hold?", acts, _LIMITS, cursor=None))


def find_answer(app: ShellApp, frame: Frame, then: Callable[[Query], object]) -> None:
    """The last answer on each cell, the newest first, with the row's texts to search by."""
    table = frame.snapshot.table
    moves = (move for move in reversed(frame.snapshot.moves) if isinstance(move, Answer))
    cells = list(dict.fromkeys((move.row, move.column) for move in moves))
    numbers = {row: number for number, row in enumerate(table.row_ids)}
    queries = [Query(frame, numbers[row], name, is_correction=True) for row, name in cells]
    texts = [column.texts for column in table.columns if isinstance(column, TextColumn)]
    entries = [
        Entry(
            f"{query.row}  {query.column.name} = {describe_cell(query.known, query.column)}",
            " ".join(" ".join(column[query.row_number].split()) for column in texts),
            partial(then, query),
        )
        for query in queries
    ]
    title = f"Correct one of {counted(len(entries), 'answer')}"
    note = "Search by row, column, answer or text. Later answers stay."
    app.push_screen(ChoiceDialog(title, entries, note=note))
