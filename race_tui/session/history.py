"""What each step asked, why, and what it changed; and the race as it stood at any step."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from race_tui.models.loss import Loss
from race_tui.race.confidence.draws import Draw
from race_tui.race.measure.survey import Survey
from race_tui.race.moves import Answer, Move
from race_tui.race.race import Race
from race_tui.race.recording.changes import SetGoal, Who
from race_tui.race.snapshot import Snapshot
from race_tui.race.standing import NEVER, Milestone
from race_tui.session.session import Session
from race_tui.session.storage.events import Logbook, with_rivals_named
from race_tui.session.storage.format import Answered, Asked
from race_tui.support.memory import Cache
from race_tui.table.notation.cells import cell_document, format_cell
from race_tui.table.notation.numbers import format_number
from race_tui.table.table import Reused, ValueColumn
from race_tui.table.write import write_grid

_COLUMNS = ["step", "time", "by", "row", "column", "known", "answer", "corrected", "score", "E"]
_COLUMNS += ["J", "eliminated", "undominated", "regret", "leader", "spent", "person"]


@dataclass(frozen=True)
class Step:
    """One answer in force, with the race before and after it."""

    number: int
    answer: Answer
    column: ValueColumn
    """The answer's column, which says how its cells are written."""
    by: Who
    person: str | None
    time: str
    asked: Asked
    before: Milestone
    after: Milestone
    eliminated: tuple[str, ...]
    returned: tuple[str, ...]
    """Models that a correction brought back."""
    leader: str
    """After the answer."""

    @property
    def changed_leader(self) -> bool:
        return self.leader != self.asked.leader

    def facts(self, loss: Loss) -> dict[str, Any]:
        """The keys of the JSON."""
        return {
            "step": self.number,
            "row": self.answer.row,
            "column": self.answer.column,
            **cell_document(self.answer.after),
            "correction": self.answer.is_correction,
            "by": self.by,
            "person": self.person,
            "time": self.time,
            "score": self.asked.score,
            "E": self.asked.narrows,
            "J": self.asked.separates,
            "eliminated": self.eliminated,
            "undominated": self.after.undominated,
            "regret": loss.amount(self.after.regret),
            "leader": self.leader,
        }


def history(session: Session, last: int | None = None) -> list[Step]:
    """The steps in force, or only the `last` few."""
    snapshot, names = session.snapshot(), session.problem.pool.names
    answers = [move for move in snapshot.moves if isinstance(move, Answer)]
    entries = [entry for entry in session.logbook.entries if isinstance(entry, Answered)]
    steps = []
    for at in range(0 if last is None else max(0, len(answers) - last), len(answers)):
        before, after = snapshot.course[at : at + 2]
        was_in, is_in = (milestone.eliminations.by == NEVER for milestone in (before, after))
        steps.append(
            Step(
                number=at + 1,
                answer=answers[at],
                column=snapshot.table.values(answers[at].column),
                by=entries[at].by,
                person=entries[at].person,
                time=entries[at].time,
                asked=with_rivals_named(entries[at].asked, names),
                before=before,
                after=after,
                eliminated=tuple(names[model] for model in np.flatnonzero(was_in & ~is_in)),
                returned=tuple(names[model] for model in np.flatnonzero(is_in & ~was_in)),
                leader=entries[at + 1].asked.leader if at + 1 < len(entries) else snapshot.leader,
            )
        )
    return steps


def answerers(session: Session) -> dict[tuple[str, str], str | None]:
    """By row and column, who gave a cell's last answer, here or in an earlier race."""
    answers: list[Reused | Answered] = [*session.problem.table.reused]
    answers += (each for each in session.logbook.entries if isinstance(each, Answered))
    return {(each.row, each.column): each.person for each in answers}


def write_history(session: Session, path: Path) -> None:
    rows = []
    for step in history(session):
        cells = step.facts(session.loss) | {
            "known": format_cell(step.answer.before, step.column),
            "answer": format_cell(step.answer.after, step.column),
            "corrected": int(step.answer.is_correction),
            "J": "|".join(step.asked.separates),
            "eliminated": "|".join(step.eliminated),
            "spent": format_number(step.after.spent),
        }
        rows.append([cells[name] for name in _COLUMNS])
    write_grid(path, _COLUMNS, rows)


class Replay:
    """The session as it is now. A step is worked out when it is first looked at, and then kept."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.steps = history(session)
        """Step n is at n - 1."""
        self._frames = Cache[Snapshot]()
        self._race = session.fork()
        self._race_step: int | None = None

    def race_at(self, step: int) -> Race:
        """The race as it stood when the question after `step` was asked. It is for reading only."""
        if step == self._race_step:
            return self._race
        session, book, past = self.session, self.session.logbook, Logbook()
        draws, survey, settings = 0, None, session.first_settings
        for at in range(session.events_until(step)):
            past.add(book.events[at], change := book.changes[at])
            if isinstance(change, Draw):
                draws += 1
            elif isinstance(change, Survey):
                survey = change
            elif isinstance(change, SetGoal):
                settings = replace(settings, **change.values)
        moves = cast(list[Move], [past.changes[at] for at in past.in_force])
        self._race.go_to(moves, session.record.draws, draws, survey, settings)
        self._race_step = step
        return self._race

    def at(self, step: int) -> Snapshot:
        if (snapshot := self._frames.get(step)) is None:
            snapshot = self.race_at(step).snapshot()
            # Roughly: its arrays per question, per pair, per draw and per row.
            size = 2 * snapshot.ranking.scores.nbytes + snapshot.standing.pairs.nbytes
            size += snapshot.scoring.outlook.deviations.nbytes + 29 * len(snapshot.table)
            self._frames.put(step, snapshot, size + 16 * step)
        return snapshot
