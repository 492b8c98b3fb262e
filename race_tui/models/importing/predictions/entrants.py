"""Groups a file's columns into models."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.probabilities import (
    Entrant,
    class_in_heading,
    conventional_positive,
    of_group,
    of_lone_column,
    positive_fixes,
)
from race_tui.models.importing.predictions.roles import SCORES, Roles
from race_tui.models.importing.predictions.spellings import OPPOSITES, Spellings
from race_tui.models.loss import NO_CLASS
from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.table import Table


def with_two_classes(table: Table, positive: str | None) -> Table:
    """Lone probabilities name no class, so complete the pair from what is known or stated."""
    classes = list(table.classes)
    if positive is not None and len(classes) < 2 and not match_name(positive, classes):
        classes.append(positive)
    if len(classes) == 1:
        key = name_key(classes[0])
        other = next((pair[1 - pair.index(key)] for pair in OPPOSITES if key in pair), None)
        if other is not None or positive is not None:
            classes.append(other or f"not {classes[0]}")
    return table.with_column(table.label.with_categories(classes))


def gather(
    roles: Roles,
    votes: Sequence[Ints],
    classes: Sequence[str],
    spellings: Spellings,
    positive: int | None,
    as_model: Collection[str],
) -> list[Entrant]:
    """The models in the file's order. Scores that are no model are set aside in `roles`."""
    entrants = [Entrant(c.heading, c, v) for c, v in zip(roles.classes, votes, strict=True)]
    keys = Counter(column.key for column in roles.classes)
    # A model's scores go with its column of classes, if just one column has their name.
    owners = {c.key: at for at, c in enumerate(roles.classes) if keys[c.key] == 1}
    for group in roles.groups:
        entrant = of_group(group, classes)
        if (at := owners.pop(group.key, None)) is None:
            entrants.append(entrant)
        else:
            assert entrant.given is not None
            entrants[at] = entrants[at].with_probabilities(entrant.given.values)
    owned = {*keys, *(group.key for group in roles.groups)}
    for column in roles.numbers:
        named = class_in_heading(column.heading, classes, spellings)
        key = column.key
        if key not in owned and named is not None:
            key = tuple(word for word in key if word not in headings.words(classes[named]))
        is_stated = column.heading in as_model
        if not is_stated and (key in owned or _is_no_probability(column, classes, bool(owned))):
            at = owners.get(key)
            if at is not None and (merged := _merged(entrants[at], column, named, len(classes))):
                entrants[at] = merged
                del owners[key]
            else:
                roles.set_aside(column, SCORES)
            continue
        is_marked = column.is_named(headings.PROBABILITY | headings.PREDICTION)
        is_expected = is_stated or not owned or positive is not None or is_marked
        _require_probabilities(column, classes, is_expected=is_expected or named is not None)
        if named is None:
            named = _positive_of(column, roles, classes) if positive is None else positive
        entrants.append(of_lone_column(column, named))
    return _named_apart(entrants)


def _is_no_probability(column: FileColumn, classes: Sequence[str], has_models: bool) -> bool:
    """Whether the name says that the column only rates other columns' answers."""
    if column.is_named(headings.CONFIDENCE):
        return True
    is_probability = column.is_named(headings.PROBABILITY)
    return has_models and is_probability and (not column.key or len(classes) > 2)


def _merged(
    entrant: Entrant, column: FileColumn, named: int | None, classes: int
) -> Entrant | None:
    """The model with this column as its probability of one of two classes; None if unclear.

    The class is the one that the heading names, or the one that the model gives above one half.
    """
    if classes != 2 or not column.is_from_0_to_1:
        return None
    said = entrant.classes != NO_CLASS
    if named is None:
        # A model's confidence in its own answer would never be below one half.
        chances = column.numbers
        below, above = (
            set(entrant.classes[said & side].tolist()) for side in (chances < 0.5, chances > 0.5)
        )
        if len(below) != 1 or len(above) != 1 or below == above:
            return None
        named = above.pop()
    given = of_lone_column(column, named).given
    assert given is not None
    return entrant.with_probabilities(given.values, named)


def _require_probabilities(
    column: FileColumn, classes: Sequence[str], *, is_expected: bool
) -> None:
    fixes = [column.not_a_model()]
    place = f"{column.grid.source}, column {quoted(column.heading)}"
    if not column.is_from_0_to_1:
        row = int(np.argmax((column.numbers < 0) | (column.numbers > 1)))
        place = column.place(row)
        cause = f"{column.numbers[row]:g} is neither a class nor a probability from 0 to 1"
    elif len(classes) > 2:
        cause = (
            f"these look like probabilities, but there are {len(classes):,} classes; give a "
            f"column per class, such as {column.heading}_{classes[0]}"
        )
    elif len(classes) < 2:
        cause = "these look like probabilities, but not both classes are known"
        fixes.insert(0, Fix("positive", "CLASS", "the class that they are for", is_example=True))
    elif not is_expected:
        cause = "these may be a model's probabilities, or other numbers"
        fixes.append(column.a_model())
    else:
        return
    raise InputError(f"{place}: {cause}", fixes=fixes)


def _positive_of(column: FileColumn, roles: Roles, classes: Sequence[str]) -> int:
    positive = conventional_positive(classes)
    # `forest_0` alone is likely the chance of 0, but among `run_0` and `run_1` it is not.
    *stem, last = headings.words(column.heading) or ("",)
    has_siblings = sum(list(headings.words(c.heading)[:-1]) == stem for c in roles.numbers) > 1
    if positive is None or (last == name_key(classes[1 - positive]) and not has_siblings):
        raise InputError(
            f"{column.grid.source}, column {quoted(column.heading)}: these look like "
            "probabilities, but it is unclear of which class",
            fixes=[*positive_fixes(classes), column.not_a_model()],
        )
    return positive


def _named_apart(entrants: list[Entrant]) -> list[Entrant]:
    models = list(dict.fromkeys(entrant.column.model for entrant in entrants))
    entrants.sort(
        key=lambda e: (models.index(e.column.model), e.column.grid.header.index(e.column.heading))
    )
    sizes = Counter(entrant.column.model for entrant in entrants)
    names = [
        e.column.model
        if sizes[e.column.model] == 1 and e.column.model
        else f"{e.column.model} {e.name}".strip()
        for e in entrants
    ]
    uses = Counter(names)
    return [
        replace(entrant, name=name if uses[name] == 1 else f"{name} ({entrant.column.heading})")
        for entrant, name in zip(entrants, names, strict=True)
    ]
