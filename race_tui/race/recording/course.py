"""Keeps the bounds in step with the record, and remembers the standing after each step."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.race.knowledge import Knowledge
from race_tui.race.recording.record import Revision
from race_tui.race.standing import Eliminations, Milestone, Standing
from race_tui.support.arrays import Arrays
from race_tui.support.progress import Progress, unwatched

_PAIRS_AT_ONCE = 2_000_000


class Course:
    """The milestone of each revision. Undone ones are kept, so a redo is one batch of edits."""

    def __init__(
        self,
        knowledge: Knowledge,
        price: Callable[[str], float],
        done: Sequence[Revision],
        saved: Arrays | None,
    ) -> None:
        """`knowledge` has the revisions `done` in it, and `saved` is what `to_arrays` gave then."""
        self._knowledge, self._price = knowledge, price
        self._path = list(done)
        self._milestones = (
            _milestones_in(saved) if saved else [Milestone.of(knowledge.standing, 0.0)]
        )
        self._at = len(done)

    @property
    def _step(self) -> int:
        return self._path[self._at - 1].step if self._at else 0

    def follow(self, revisions: list[Revision], progress: Progress = unwatched) -> None:
        """Bring the bounds to exactly these revisions."""
        shared = min(len(revisions), len(self._path))
        if revisions[:shared] != self._path[:shared]:
            shared = sum(takewhile(bool, map(eq, revisions, self._path)))
        self._jump(shared)
        if shared < len(revisions):
            del self._path[shared:], self._milestones[shared + 1 :]
        size = 1 + _PAIRS_AT_ONCE // (len(self._knowledge.pool) ** 2 + 2_000)
        while self._at < len(revisions):
            progress("Going through the answers", self._at, len(revisions))
            coming = revisions[self._at : self._at + size]
            answers = list(takewhile(lambda revision: revision.column is not None, coming))
            self._advance(answers or coming[:1])

    def _jump(self, to: int) -> None:
        back, forth = self._path[to : self._at], self._path[self._at : to]
        edits = [edit for revision in reversed(back) for edit in revision.reversal]
        edits += [edit for revision in forth for edit in revision.edits]
        self._at = to
        if edits:
            self._knowledge.change(edits, self._milestones[to].eliminations, self._step)

    def _advance(self, revisions: list[Revision]) -> None:
        """Add a run of answers, or stated limits alone."""
        knowledge, before = self._knowledge, self._milestones[-1].eliminations
        edits = [edit for revision in revisions for edit in revision.edits]
        standings: Iterable[Standing]
        if len(revisions) > 1:
            standings = knowledge.change_in_turn(edits, before, revisions[0].step)
        else:
            knowledge.change(edits, before, revisions[0].step)
            standings = [knowledge.standing]
        for revision, standing in zip(revisions, standings, strict=True):
            price = self._price(str(revision.column)) if revision.is_test else 0
            self._milestones.append(Milestone.of(standing, self._milestones[-1].spent + price))
        self._path += revisions
        self._at = len(self._path)

    def by_step(self) -> tuple[Milestone, ...]:
        """From step 0 to the present one. Limits belong to the step at which they were stated."""
        reached = self._milestones[: self._at + 1]
        if self._at == self._step:
            return tuple(reached)
        ends = (at for at in range(self._at) if self._path[at].column is not None)
        return (*(reached[at] for at in ends), reached[-1])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        reached = self._milestones[: self._at + 1]
        # Most steps eliminate nobody, so each state of the eliminations is kept once.
        states = np.array([(each.eliminations.step, each.eliminations.by) for each in reached])
        is_new = np.append(True, (states[1:] != states[:-1]).any(axis=(1, 2)))
        return {
            "revisions": np.array(self._at),
            "states": states[is_new],
            "state_at": np.cumsum(is_new) - 1,
            "counts": np.array([(each.undominated, each.regret) for each in reached]),
            "spent": np.array([each.spent for each in reached], dtype=float),
        }


def _milestones_in(saved: Arrays) -> list[Milestone]:
    states = [Eliminations(*state) for state in saved["states"]]
    steps = zip(*(saved[name].tolist() for name in ("state_at", "counts", "spent")), strict=True)
    return [Milestone(states[state], left, regret, spent) for state, (left, regret), spent in steps]
