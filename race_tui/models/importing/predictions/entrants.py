"""A plan's columns gathered into models, with their probabilities and thresholds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from race_tui.models.importing.predictions.columns import MARKED, FileColumn, parse_score
from race_tui.models.importing.predictions.plan import CLASSES, NUMBERS, Plan
from race_tui.models.importing.predictions.probabilities import Chances, class_in_heading, is_faulty
from race_tui.models.importing.predictions.spellings import conventional_positive
from race_tui.models.loss import NO_CLASS
from race_tui.models.precomputed import Probabilities
from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import listed, quoted
from race_tui.table.infer.headings import words
from race_tui.table.notation.names import match_name
from race_tui.table.notation.numbers import format_number


@dataclass(frozen=True, eq=False)
class Entrant:
    """One model, as a file gives it."""

    name: str
    column: FileColumn
    """Its first column."""
    classes: Ints
    """Per row, an index into the table's classes, or `NO_CLASS`."""
    given: Probabilities | None = None
    positive: str | None = None
    """The class that its lone column of probabilities is for."""


def gather(
    plan: Plan, classes: Sequence[str], positive: str | None, asked: Questions
) -> list[Entrant]:
    """The file's models, in its order. Scores that are no model are set aside in `plan`."""
    entrants = {c: Entrant(c.heading, c, c.indices(classes)) for c in plan.holding(CLASSES)}
    uses = Counter(column.owner() for column in entrants)
    # Probabilities go with a column of classes, if just one has their model's name.
    owners = {column.owner(): entrants[column] for column in entrants if uses[column.owner()] == 1}

    def add(chances: Chances, owner: tuple[str, ...] | None = None) -> None:
        entrant = _with_chances(owners.pop(owner) if owner in owners else None, chances, classes)
        entrants[entrant.column] = entrant

    for group in plan.groups:
        with asked.noting():
            uses[owner := group.columns[0].owner(group.stem)] += 1
            add(group, owner)
    lone = [column for column in plan.holding(NUMBERS) if column.is_from_0_to_1]
    # Among many like it, a column needs no name that says so.
    needs_mark = len(uses) >= len(lone) or any(column.is_named(MARKED) for column in lone)
    for column in plan.holding(NUMBERS):
        named = class_in_heading(column.heading, classes[:2])
        own = () if column.model else words(named or "")
        owner = tuple(word for word in column.owner() if word not in own)
        is_stated, is_marked = column.heading in plan.as_model, column.is_named(MARKED)
        is_binary = len(classes) <= 2 and column in lone
        is_needed = not uses and (column in lone or not lone)
        # `probability_malignant` may go with a column that is just called `predicted`.
        mine = () if is_marked and owner not in uses else owner
        if is_binary and not is_stated and (side := _side(column, owners.get(mine), classes)):
            add(Chances.lone(column, classes, side), mine)
        elif is_stated or is_needed or (is_binary and owner and owner not in uses):
            with asked.noting():
                if uses and needs_mark and not (is_stated or is_marked or named or positive):
                    cause = "these may be a model's probabilities, or other numbers"
                    raise column.question(cause, column.as_model())
                add(Chances.lone(column, classes, _lone_side(column, classes, named or positive)))
        else:
            plan.roles[column] = "scores"
    return [entrants[column] for column in plan.roles if column in entrants]


def _with_chances(owner: Entrant | None, chances: Chances, classes: Sequence[str]) -> Entrant:
    """Without an `owner`, the model predicts the first of its most probable classes."""
    first, places = chances.columns[0], np.array(list(map(classes.index, chances.classes)))
    for row in np.flatnonzero(is_faulty(chances.values))[:1].tolist():
        names = [column.heading for column in chances.columns]
        fix = Fix("ignore", first.model or ",".join(names), "to race without them")
        cause = f"{listed(names, 4)} are not probabilities that add up to 1"
        raise InputError(f"{first.grid.place(int(first.rows[row]))}: {cause}", fixes=[fix])
    is_blank = np.isnan(chances.values[:, 0])
    likeliest = np.where(is_blank, NO_CLASS, places[chances.values.argmax(axis=1)])
    entrant = owner or Entrant(chances.stem or "model", first, likeliest)
    values = np.zeros((len(is_blank), len(classes)))
    values[:, places] = np.minimum(chances.values, 1)
    values[is_blank | (entrant.classes == NO_CLASS)] = np.nan
    # Penalties may change a model's classes only if those are just its most probable ones.
    rows = np.flatnonzero(entrant.classes != NO_CLASS)
    decides = bool((values[rows, entrant.classes[rows]] >= values[rows].max(axis=1)).all())
    positive = chances.classes[1] if len(chances.columns) == 1 else None
    return replace(entrant, given=Probabilities(values, decides), positive=positive)


def _side(column: FileColumn, owner: Entrant | None, classes: Sequence[str]) -> str | None:
    """The class for which a threshold on this column gives just the owner's classes."""
    for at, name in enumerate(classes):
        below, above = (column.numbers[owner.classes == c] if owner else () for c in (1 - at, at))
        # A model's confidence in its own class would never be below one half.
        if len(below) and len(above) and min(below) < 0.5 and max(below) <= min(above):
            return name
    return None


def _lone_side(column: FileColumn, classes: Sequence[str], stated: str | None) -> str:
    """The class that a lone column is the probability of."""
    if not column.is_from_0_to_1:
        raise column.question("these are neither classes nor probabilities from 0 to 1")
    if len(classes) > 2:
        cause = f"there are {len(classes):,} classes ({listed(classes, 4)}), so give a column of"
        fix = Fix("missing", "LABEL", "if a label marks unlabelled rows", is_example=True)
        raise column.question(f"{cause} probabilities for each, as {column.heading}_CLASS", fix)
    if len(classes) < 2:
        fix = Fix("classes", "A,B", "to name the two classes", is_example=True)
        raise column.question("these look like probabilities, but name no class", fix)
    # `forest_0` alone is likely the probability of 0, but beside `forest_1` it is not.
    *stem, last = words(column.heading) or [""]
    may_be_0 = last == "0" and (*stem, "1") not in map(words, column.grid.header)
    if side := stated or (None if may_be_0 else conventional_positive(classes)):
        return side
    cause = "these look like probabilities, but it is unclear of which class"
    raise column.question(cause, *_positive_fixes(classes))


def _positive_fixes(classes: Sequence[str]) -> list[Fix]:
    return [Fix("positive", name, "if it is the probability of that class") for name in classes]


def with_thresholds(
    entrants: list[Entrant], thresholds: list[str], classes: Sequence[str], positive: str | None
) -> Iterator[Entrant]:
    """Each of `thresholds` is [MODEL=]P[,P...]. Several for one model race as `model@P`."""
    stated: dict[str | None, list[float]] = {}
    able = [entrant.name for entrant in entrants if entrant.given]
    for text in thresholds:
        model, is_named, levels = text.rpartition("=")
        name = match_name(model, able) if is_named else None
        if not able or len(classes) != 2 or (is_named and name is None):
            cause = f"needs probabilities of two classes, from one of: {listed(able) or 'no model'}"
            raise InputError(f"{quoted(text)} {cause}", field="thresholds")
        stated.setdefault(name, []).extend(map(_level, levels.split(",")))
    for entrant in entrants:
        own = dict.fromkeys(stated.get(entrant.name, stated.get(None, ())))
        if not (entrant.given and own):
            yield entrant
            continue
        if not (side := positive or entrant.positive or conventional_positive(classes)):
            message = "it is unclear which class's probability this applies to"
            raise InputError(message, field="thresholds", fixes=_positive_fixes(classes))
        at = classes.index(side)
        chances, given = entrant.given.values[:, at], replace(entrant.given, decides=False)
        for level in own:
            name = f"{entrant.name}@{format_number(level)}" if len(own) > 1 else entrant.name
            said = np.where(np.isnan(chances), NO_CLASS, np.where(chances >= level, at, 1 - at))
            yield Entrant(name, entrant.column, said, given, side)


def _level(text: str) -> float:
    with suppress(ValueError):
        if 0 < (level := parse_score(text.strip())) < 1:
            return level
    raise InputError(f"{quoted(text)}: write a probability between 0 and 1", field="thresholds")
