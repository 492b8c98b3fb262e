"""The engine thread's side of the set-up. A prepared race is kept until its inputs change."""

from dataclasses import replace
from typing import NamedTuple

from race_tui.options.groups import OPTIONS
from race_tui.options.race import GOAL
from race_tui.race.verdict.verdict import Verdict
from race_tui.session.prepare import prepare
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.session.storage.paths import check_unused
from race_tui.support.errors import InputError
from race_tui.support.files import version_of
from race_tui.support.progress import Progress
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.headings import default_label
from race_tui.table.notation.names import match_name_or_position
from race_tui.table.read import open_grid
from race_tui.ui.goals import Goal
from race_tui.ui.setup.draft import Draft

_ROWS = 200


class Preview(NamedTuple):
    """The start of the table, as text."""

    grid: Grid
    rows: int
    label: str | None
    """The column that is stated to be the label, or clearly named as one."""


class Prepared(NamedTuple):
    """A race before its first answer. It never changes, so it can cross between threads."""

    problem: Problem
    verdict: Verdict


def preview(draft: Draft) -> Preview:
    grid, options = open_grid(draft.data, draft.spec.reading)
    label = options.label or default_label(grid.header)
    start = replace(grid, rows=grid.rows[:_ROWS])
    return Preview(start, len(grid.rows), label and match_name_or_position(label, grid.header))


class Preparer:
    """Only the engine thread may call it."""

    def __init__(self) -> None:
        self._inputs: object = None
        self._session: Session

    def prepare(self, draft: Draft, progress: Progress) -> Prepared:
        if draft.spec.session.save is not None:
            check_unused(draft.spec.session.save)
        plain = replace(draft, given=tuple(g for g in draft.given if g[0] not in (*GOAL, "save")))
        files = [
            str(text) for name, text in plain.given if OPTIONS[name].metavar in ("FILE", "SESSION")
        ]
        inputs = plain, [version_of(path) for path in (draft.data, *files)]
        if inputs != self._inputs:
            session = Session(prepare(plain.spec, progress), plain.spec.settings, progress)
            session.work_out_bounds()
            self._inputs, self._session = inputs, session
        self._session.aim(draft.spec.settings)
        return Prepared(self._session.problem, self._session.snapshot().verdict)

    def forecast(self, goal: Goal, progress: Progress) -> str:
        """For the race that was last prepared. Empty if it cannot have this goal."""
        try:
            return goal.forecast(self._session)
        except InputError:
            return ""

    def start(self, draft: Draft, progress: Progress) -> Session:
        """The race that was forecast, with its models, bounds and guesses."""
        self._session.aim(draft.spec.settings)
        return self._session.begin(draft.spec.session.save, progress)
