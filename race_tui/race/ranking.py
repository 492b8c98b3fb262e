"""The open questions in a strategy's order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import overload

import numpy as np

from race_tui.race.places import Questions, value_columns
from race_tui.race.proof.effect_cache import LeaderEffects
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.cells import Cell
from race_tui.table.table import Table


@dataclass(frozen=True)
class Question:
    """An open cell, with the strategy's score for it and what its answer can move."""

    row: str
    column: str
    row_number: int
    """The row's place in the table, from 0."""
    known: Cell
    score: float
    narrows: bool
    """E: the answer may narrow the leader's risk interval."""
    separates: tuple[str, ...]
    """The undominated rivals with J = 1: the answer may raise their bound against the leader."""

    @property
    def value(self) -> int:
        return self.narrows + len(self.separates)


@dataclass(frozen=True, eq=False)
class Ranking(Sequence[Question]):
    """The askable questions, best first. E and J are worked out when a question is looked at."""

    table: Table
    questions: Questions
    names: tuple[str, ...]
    leader: int
    order: Ints
    """Numbers of `questions`."""
    scores: Floats
    """By question number, not by rank."""
    effects: LeaderEffects

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, index: int) -> Question: ...
    @overload
    def __getitem__(self, index: slice) -> list[Question]: ...
    def __getitem__(self, index: int | slice) -> Question | list[Question]:
        if isinstance(index, slice):
            return self._numbered(self.order[index])
        return self._numbered(self.order[[index]])[0]

    def __iter__(self) -> Iterator[Question]:
        # In growing batches, so that it is quick both to stop early and to go through them all.
        start = 0
        while start < len(self):
            stop = start + min(start + 8, 4096)
            yield from self[start:stop]
            start = stop

    def find(self, row_number: int, position: int) -> Question | None:
        """The question on a cell, if that cell was ever open."""
        number = self.questions.at[row_number, position]
        return self._numbered(np.array([number]))[0] if number < len(self.questions) else None

    def rank_of(self, row_number: int, position: int) -> int | None:
        """Where the question on a cell stands in the order, if it is there."""
        ranks = np.flatnonzero(self.order == self.questions.at[row_number, position])
        return int(ranks[0]) if len(ranks) else None

    def _numbered(self, numbers: Ints) -> list[Question]:
        columns, words = value_columns(self.table), self.effects.of(numbers, self.order)
        moved = np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little").view(bool)
        narrows = moved[:, self.leader].tolist()
        moved[:, self.leader] = False
        fields = self.questions.row, self.questions.position, self.scores
        return [
            Question(
                self.table.row_ids[row],
                columns[position].name,
                row,
                columns[position].cell(row),
                float(f"{score:.4g}"),
                narrows[at],
                tuple(compress(self.names, moved[at].tobytes())),
            )
            for at, (row, position, score) in enumerate(
                zip(*(field[numbers].tolist() for field in fields), strict=True)
            )
        ]


class Ties:
    """One seeded order of the questions, which breaks every tie of every strategy."""

    def __init__(self, questions: int, seed: int) -> None:
        self._question_at = np.random.default_rng([seed, 2]).permutation(questions).astype(np.int32)
        self.rank_of = np.argsort(self._question_at)

    def sort(self, scores: Floats, askable: Bools) -> tuple[Ints, Floats]:
        """The askable questions by falling score, and the scores as they were compared."""
        # Round off the last 9 bits, which depend on how rows were batched. Non-negative floats sort
        # as their bits do, so one int64 key holds the score above the tie-breaking rank.
        bits = (scores.astype(np.float32).clip(0, 3e38).view(np.int32) + 0x100) & 0x7FFFFE00
        keys = ((0x7FFFFFFF - bits).astype(np.int64) << 32 | self.rank_of)[askable]
        keys.sort()
        return self._question_at[keys & 0xFFFFFFFF], bits.view(np.float32)
