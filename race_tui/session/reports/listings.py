"""The tables of a report, as cells of text. The terminal, Markdown and HTML all show these."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.race.snapshot import ModelStanding, Snapshot
from race_tui.race.verdict import numerals
from race_tui.session.history import Step
from race_tui.session.reports import story
from race_tui.support.text import listed, quoted
from race_tui.table.notation.cells import describe_cell


@dataclass(frozen=True)
class Listing:
    """A titled table. Its cells hold users' text as it is, so whatever shows them escapes it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Sequence[int] = (0,)
    """The columns that align left; the others hold numbers."""
    note: str = ""
    """Shown below the rows, or in place of them if there are none."""


def best_first(snapshot: Snapshot) -> list[int]:
    """The leader, then the other undominated models and the rest, each by estimated loss."""
    is_leader = np.arange(len(snapshot.pool)) == snapshot.choice
    keys = snapshot.estimate.loss, ~snapshot.standing.is_undominated, ~is_leader
    return list(np.lexsort(keys).tolist())


def overview(snapshot: Snapshot, steps: Sequence[Step]) -> list[Listing]:
    """What every report in plain text has, from the single answers to the models."""
    asked = answers(snapshot, steps), eliminations(snapshot), by_column(snapshot, steps)
    return [*asked, models(snapshot)]


def models(snapshot: Snapshot) -> Listing:
    """A row for each model, in the order of `best_first`."""
    scores = snapshot.scoring.scores
    write = numerals.cost if scores.is_cost else numerals.percent
    rows = [
        (
            (runner := snapshot.runner(model)).name,
            write(scores.value[model]),
            numerals.span(scores.likely[model], write),
            numerals.span(scores.certain[model], write),
            numerals.chance(runner.estimate.chance) if runner.eliminated_at is None else "–",
            _state(runner, snapshot),
        )
        for model in best_first(snapshot)
    ]
    header = ("model", "estimate", "likely", "certain", "chance", "state")
    note = "The chance is the estimated one that no model beats it, so models that tie all count."
    title = " ".join(filter(None, ["Models, by", snapshot.scope.scoring, scores.title]))
    return Listing(title, header, rows, (0, 5), note)


def _state(runner: ModelStanding, snapshot: Snapshot) -> str:
    if runner.name == snapshot.leader:
        return "winner" if snapshot.verdict.is_decided else "leader"
    return "in" if runner.eliminated_at is None else f"out at step {runner.eliminated_at:,}"


def questions(snapshot: Snapshot, top: int) -> Listing:
    rows: list[tuple[str, ...]] = []
    if snapshot.loss.items:  # E and J would tell whether the leader gave an output.
        for question in snapshot.ranking[: top or None]:
            *_, output = snapshot.table.texts(question.row_number).values()
            rows.append((question.row, question.column, quoted(output)))
        return Listing("Next outputs", ("row", "column", "output"), rows, (0, 1, 2))
    for question in snapshot.ranking[: top or None]:
        known = describe_cell(question.known, snapshot.table.values(question.column))
        effects = str(int(question.narrows)), str(len(question.separates))
        rows.append(
            (question.row, question.column, known, numerals.score(question.score), *effects)
        )
    header = ("row", "column", "known", "score", "E", "ΣJ")
    note = (
        "E is 1 if an answer can narrow the leader's range; ΣJ counts the rivals it may set back."
    )
    return Listing("Next questions", header, rows, (0, 1, 2), note)


def eliminations(snapshot: Snapshot) -> Listing:
    out: dict[tuple[int, str], list[str]] = {}
    for runner in snapshot.runners:
        if runner.eliminated_at is not None:
            out.setdefault((runner.eliminated_at, str(runner.dominated_by)), []).append(runner.name)
    rows = [(str(step), by, listed(names, 10)) for (step, by), names in sorted(out.items())]
    return Listing("Eliminations", ("step", "by", "out"), rows, (1, 2), "" if rows else "none")


def answers(snapshot: Snapshot, steps: Sequence[Step]) -> Listing:
    rows = []
    for step in steps:
        answer, asked = step.answer, step.asked
        value = describe_cell(answer.after, step.column)
        if answer.is_correction:
            value += " (corrected)"
        why = numerals.score(asked.score), str(asked.narrows), str(len(asked.separates))
        by = step.person or step.by
        then = str(step.after.undominated), story.changes(step, snapshot.loss)
        rows.append((str(step.number), answer.row, answer.column, value, by, *why, *then))
    header = ("step", "row", "column", "answer", "by", "score", "E", "ΣJ", "left", "change")
    return Listing("History", header, rows, (1, 2, 3, 4, 9), "" if rows else "no answer yet")


def by_column(snapshot: Snapshot, steps: Sequence[Step]) -> Listing:
    """The most asked columns first, with their cost if any price was stated."""
    asked, settings = Counter(step.answer.column for step in steps), snapshot.settings
    header = ("column", "asked", "still open", *(("price", "spent") if settings.costs else ()))
    rows = []
    for column in sorted(snapshot.table.askable, key=lambda column: -asked[column.name]):
        count, still_open = asked[column.name], int(column.open.sum())
        price = settings.price(column.name)
        if count or still_open:
            figures = map(numerals.number, (count, still_open, price, count * price))
            rows.append((column.name, *figures)[: len(header)])
    return Listing("Questions by column", header, rows, note="" if rows else "no cell was open")
