"""A plan's columns gathered into models, with their probabilities and thresholds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.plan import CLASSES, NUMBERS, Plan
from race_tui.models.importing.predictions.probabilities import Chances, class_in_heading, is_faulty
from race_tui.models.importing.predictions.spellings import conventional_positive
from race_tui.models.loss import NO_CLASS
from race_tui.models.precomputed import Probabilities
from race_tui.options.parsers import share
from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import listed, quoted
from race_tui.table.infer.headings import MARKED, words
from race_tui.table.notation.names import match_name
from race_tui.table.notation.numbers import format_number

_level = share(lambda level: 0 < level < 1, "a probability between 0 and 1")


@dataclass(frozen=True, eq=False)
class Model:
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
) -> list[Model]:
    """The file's models, in its order. Scores that are no model are set aside in `plan`."""
    models = {c: Model(c.heading, c, c.indices(classes)) for c in plan.holding(CLASSES)}
    uses = Counter(column.owner() for column in models)
    # Probabilities go with a column of classes, if just one has their model's name.
    owners = {column.owner(): models[column] for column in models if uses[column.owner()] == 1}

    def add(chances: Chances, owner: tuple[str, ...] | None = None) -> None:
        model = _with_chances(owners.pop(owner) if owner in owners else None, chances, classes)
        models[model.column] = model

    for group in plan.groups:
        with asked.noting():
            uses[owner := group.columns[0].owner(group.stem)] += 1
            add(group, owner)
    lone = [column for column in plan.holding(NUMBERS) if column.is_from_0_to_1]
    # Among many like it, a column needs no name that says so.
    needs_mark = len(uses) >= len(lone) or any(column.is_named(MARKED) for column in lone)
    plan.roles |= dict.fromkeys(plan.holding(NUMBERS), "scores")
    for column in lone:
        named = class_in_heading(column.heading, classes[:2])
        owner = tuple(word for word in column.owner() if word not in words(named or ""))
        is_stated, is_marked = column.heading in plan.as_model, column.is_named(MARKED)
        # `probability_malignant` may go with a column that is just called `predicted`.
        mine = () if is_marked and owner not in uses else owner
        with asked.noting():
            if not is_stated and (side := _side(column, owners.get(mine), classes)):
                add(Chances.lone(column, classes, side), mine)
            elif is_stated or not uses or (len(classes) < 3 and owner and owner not in uses):
                if uses and needs_mark and not (is_stated or is_marked or named or positive):
                    cause = "these may be a model's probabilities, or other numbers"
                    raise column.question(cause, column.as_model())
                add(Chances.lone(column, classes, _lone_side(column, classes, named or positive)))
            else:
                continue
        plan.roles[column] = NUMBERS
    return [models[column] for column in plan.roles if column in models]


def _with_chances(owner: Model | None, chances: Chances, classes: Sequence[str]) -> Model:
    """Without an `owner`, the model predicts the first of its most probable classes."""
    first, places = chances.columns[0], np.array(list(map(classes.index, chances.classes)))
    for row in np.flatnonzero(is_faulty(chances.values))[:1].tolist():
        names = [column.heading for column in chances.columns]
        fix = Fix("ignore", first.model or ",".join(names), "to race without them")
        cause = f"{listed(names, 4)} are not probabilities that add up to 1"
        raise InputError(f"{first.grid.place(int(first.rows[row]))}: {cause}", fixes=[fix])
    is_blank = np.isnan(chances.values[:, 0])
    likeliest = np.where(is_blank, NO_CLASS, places[chances.values.argmax(axis=1)])
    model = owner or Model(chances.stem or "model", first, likeliest)
    values = np.zeros((len(is_blank), len(classes)))
    values[:, places] = np.minimum(chances.values, 1)
    values[is_blank | (model.classes == NO_CLASS)] = np.nan
    # Penalties may change a model's classes only if those are just its most probable ones.
    rows = np.flatnonzero(model.classes != NO_CLASS)
    decides = bool((values[rows, model.classes[rows]] >= values[rows].max(axis=1)).all())
    positive = chances.classes[1] if len(chances.columns) == 1 else None
    return replace(model, given=Probabilities(values, decides), positive=positive)


def _side(column: FileColumn, owner: Model | None, classes: Sequence[str]) -> str | None:
    """Of two classes, the one for which a threshold on this column gives the owner's classes."""
    for at, name in enumerate(classes if len(classes) == 2 and len(column.counts) > 1 else ()):
        below, above = (column.numbers[owner.classes == c] if owner else () for c in (1 - at, at))
        # A model's confidence in its own class would never be below one half.
        if len(below) and len(above) and min(below) < 0.5 and max(below) <= min(above):
            return name
    return None


def _lone_side(column: FileColumn, classes: Sequence[str], stated: str | None) -> str:
    """The class that a lone column is the probability of."""
    if len(classes) != 2:
        cause = f"one column of probabilities needs two classes, and there are {len(classes):,}"
        fix = Fix("classes", "A,B", "to name them; or give a column per class", is_example=True)
        other = Fix("missing", "LABEL", "if a label marks unlabelled rows", is_example=True)
        raise column.question(cause, fix if len(classes) < 2 else other)
    # `forest_0` alone is likely the probability of 0, but beside `forest_1` it is not.
    *stem, last = words(column.heading) or [""]
    may_be_0 = last == "0" and (*stem, "1") not in map(words, column.grid.header)
    return stated or _positive(column, classes, is_usual=not may_be_0)


def _positive(column: FileColumn, classes: Sequence[str], *, is_usual: bool = True) -> str:
    if is_usual and (side := conventional_positive(classes)):
        return side
    fixes = (Fix("positive", name, "if it is that class") for name in classes)
    raise column.question("it is unclear which class's probability counts here", *fixes)


def with_thresholds(
    models: list[Model], thresholds: list[str], classes: Sequence[str], positive: str | None
) -> Iterator[Model]:
    """Each of `thresholds` is [MODEL=]P[,P...]. Several for one model race as `model@P`."""
    stated: dict[str | None, list[float]] = {}
    able = [model.name for model in models if model.given]
    for text in thresholds:
        whose, is_named, levels = text.rpartition("=")
        name = match_name(whose, able) if is_named else None
        try:
            if not able or len(classes) != 2 or (is_named and name is None):
                raise InputError(f"needs probabilities of two classes, from one of: {listed(able)}")
            stated.setdefault(name, []).extend(map(_level, levels.split(",")))
        except InputError as error:
            raise InputError(f"{quoted(text)} {error.message}", field="thresholds") from None
    for model in models:
        own = dict.fromkeys(stated.get(model.name, stated.get(None, ())))
        if not (model.given and own):
            yield model
            continue
        at = classes.index(side := positive or model.positive or _positive(model.column, classes))
        chances, given = model.given.values[:, at], replace(model.given, decides=False)
        for level in own:
            name = f"{model.name}@{format_number(level)}" if len(own) > 1 else model.name
            said = np.where(np.isnan(chances), NO_CLASS, np.where(chances >= level, at, 1 - at))
            yield Model(name, model.column, said, given, side)
