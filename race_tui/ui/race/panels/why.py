"""Why a question is asked: its E and J, what each answer would do, and the panel for that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from race_tui.race.explanation import Consequence
from race_tui.race.moves import covers
from race_tui.race.ranking import Question
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import numerals
from race_tui.session.history import Step
from race_tui.session.reports import story
from race_tui.support.arrays import Bools
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import NumberColumn
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.panels.row import row_lines
from race_tui.ui.race.values import SeenValues
from race_tui.ui.task import Task
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import ScrollingText, hanging

_NOTABLE_CHANCE = 0.01
_MOST_NAMED = 2


@dataclass(frozen=True)
class Subject:
    """The question to explain: an open one of the frame, or the one that `asked` answered."""

    frame: Frame
    row: str
    column: str
    asked: Step | None = None
    hides_models: bool = False
    """Whether to name no model in what follows from an answer, since that would give its class."""
    hides_answers: bool = False

    @property
    def title(self) -> str:
        is_output = self.frame.snapshot.loss.items
        return f"Why output {self.row}?" if is_output else f"Why row {self.row}, {self.column}?"

    def reasons(self, progress: Progress) -> "Reasons":
        """For the engine thread."""
        race = self.frame.race_at(self.asked.number - 1 if self.asked else self.frame.snapshot.step)
        snapshot = race.snapshot()
        question = snapshot.ranking.find(*race.locate(self.row, self.column))
        if question is None or not question.known.is_open:
            return Reasons(self, snapshot, None, [])
        return Reasons(self, snapshot, question, race.explain(self.row, self.column, progress))


@dataclass(frozen=True)
class Reasons:
    """An explanation, with the race as it stood when the question was put."""

    subject: Subject
    snapshot: Snapshot
    question: Question | None
    """None for the correction of a precise cell."""
    consequences: list[Consequence]

    def hints(self) -> dict[str, str]:
        """For the picker: a few words on each name that is likely or that a model predicts."""
        has_classes = not self.snapshot.loss.items
        return {
            min(each.cell.names): f"{numerals.chance(each.chance):>4}"
            + (f" · {counted(each.votes, 'model')}" if each.votes and has_classes else "")
            for each in self._notable()
            if isinstance(each.cell, Options)
        }

    def lines(self, width: int) -> list[Line]:
        question, subject = self.question, self.subject
        if question is None:
            return [[Span("This was no question, but a correction.")]]
        leader, rivals = self.snapshot.pool.names[self.snapshot.ranking.leader], question.separates
        narrows = f"It {'may' if question.narrows else 'cannot'} narrow the bar of {leader}."
        whom = counted(len(rivals), "rival") if len(rivals) > _MOST_NAMED else " and ".join(rivals)
        separates = f"It may help {leader} against {whom}."
        if not rivals:
            separates = f"By itself, it cannot help {leader} against any rival."
        lines = [
            *hanging(Span(f"E {question.narrows:d}  ", "accent"), narrows, "plain", width),
            *hanging(Span(f"J {len(rivals):<2} ", "accent"), separates, "plain", width),
        ]
        if subject.hides_models and self.snapshot.loss.items:
            lines = [[Span("Which models gave an output stays hidden while you judge.")]]
        for each, text in self._answers():
            came = subject.asked is not None and covers(each.cell, subject.asked.answer.after)
            start = Span(f"If {text}", "accent" if came else "strong")
            chance = Span(f" ({numerals.chance(each.chance)}): ", "muted")
            lines.append([start, chance, Span(self._effect(each))])
        if self.snapshot.ranking[:1] == [question]:
            lines.append([Span(f"It is {self.snapshot.reason}.", "muted")])
        return lines

    def _notable(self) -> list[Consequence]:
        shown = [] if self.subject.hides_answers else self.consequences
        return [each for each in shown if each.votes or each.chance >= _NOTABLE_CHANCE]

    def _answers(self) -> Iterator[tuple[Consequence, str]]:
        """The answers that were worked out and that the column can hold, each with its text."""
        column = self.snapshot.table.values(self.subject.column)
        seen = SeenValues(column) if isinstance(column, NumberColumn) else None

        def text_of(cell: Cell) -> str:
            if seen is not None and isinstance(cell, Interval):
                return seen.within(cell)
            return describe_cell(cell, column)

        # The estimate also spreads chance between a column's levels, where no answer can fall.
        held = sum(each.chance for each in self.consequences if text_of(each.cell))
        for each in self._notable():
            if (text := text_of(each.cell)) and each.standing is not None and held:
                yield replace(each, chance=each.chance / held), text

    def _effect(self, each: Consequence) -> str:
        before, after = self.snapshot.standing, each.standing
        assert after is not None
        # Each model's margin over the undominated, by the middle of the pairwise bounds.
        change = after.pairs - before.pairs
        gain = (change - change.T)[before.undominated].sum(axis=0, dtype=float)
        is_out = before.is_undominated & ~after.is_undominated
        is_favoured = (gain > 0) & after.is_undominated
        parts = [f"favours {self._who(is_favoured)}"] if is_favoured.any() else []
        parts += [f"puts {self._who(is_out)} out"] if is_out.any() else []
        return "; ".join(parts) or "favours no model"

    def _who(self, models: Bools) -> str:
        """Of many, it names the one with the best chance."""
        if self.subject.hides_models:
            return counted(int(models.sum()), "model")
        by_chance = np.argsort(-self.snapshot.estimate.share, kind="stable")
        first, *rest = (self.snapshot.pool.names[at] for at in by_chance if models[at])
        return " and ".join([first, *(rest if len(rest) < _MOST_NAMED else [f"{len(rest)} more"])])


class WhyPanel(ScrollingText):
    """The explanation is worked out after the frame is drawn."""

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._work = Task(self, draws_first=True)

    def explain(self, subject: Subject) -> None:
        frame, table = subject.frame, subject.frame.snapshot.table
        step = subject.asked or (frame.recent[-1] if frame.recent else None)
        label = "Answer: " if subject.asked else "Last: "
        told: list[Line] = [[Span(label, "muted"), *step_line(frame, step)], []] if step else []

        def draw(reasons: Reasons) -> None:
            cell = table, table.row_ids.index(subject.row), subject.column
            self.show(lambda width: [*told, *reasons.lines(width), [], *row_lines(*cell, width)])

        self.border_title = content([Span(subject.title, "strong")])
        self.show(lambda width: told)
        self._work.run(subject.reasons, draw)

    def narrate(self, frame: Frame) -> None:
        """For steps that come too fast for an explanation to be read."""
        self._work.cancel()
        self.border_title = "Last answers"
        lines = [step_line(frame, step) for step in reversed(frame.recent)]
        self.show(lambda width: lines[: max(1, self.size.height // 2)])


def step_line(frame: Frame, step: Step) -> Line:
    """An answer, and whom it put out, back in or in the lead."""
    news = [
        Span(f" {glyph} {names[0] if len(names) == 1 else f'{len(names)} models'} {what}", "good")
        for glyph, names, what in (
            ("✗", step.eliminated, "out"),
            ("·", step.returned, "back in"),
            ("·", (step.leader,) * step.changed_leader, "leads"),
        )
        if names
    ]
    return [Span(story.move_text(step.answer, frame.snapshot.table)), *news]
