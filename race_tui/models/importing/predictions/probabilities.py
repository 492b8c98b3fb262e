"""From probabilities to classes: which class a lone column is for, and thresholds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import FileColumn, parse_score
from race_tui.models.importing.predictions.groups import Group
from race_tui.models.importing.predictions.spellings import OPPOSITES, Spellings
from race_tui.models.loss import NO_CLASS
from race_tui.models.precomputed import Probabilities
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.notation.names import match_name, name_key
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
    positive: int | None = None
    """The class that its lone column of probabilities is for."""

    def with_probabilities(self, values: Floats, positive: int | None = None) -> "Entrant":
        """Add probabilities. Penalties may change its classes only if those are their argmax."""
        rows = np.flatnonzero(self.classes != NO_CLASS)
        is_likeliest = values[rows, self.classes[rows]] >= values[rows].max(axis=1)
        values = np.where(self.classes[:, None] == NO_CLASS, np.nan, values)
        given = Probabilities(values, decides=bool(is_likeliest.all()))
        return replace(self, given=given, positive=positive)


def of_group(group: Group, classes: Sequence[str]) -> Entrant:
    """Among equally probable classes, the model predicts that of its first column."""
    values, position = group.probabilities(), {name_key(c): at for at, c in enumerate(classes)}
    places = np.array([position[name_key(name)] for name in group.columns])
    is_blank = np.isnan(values[:, 0])
    spread = np.zeros((len(values), len(classes)))
    spread[:, places], spread[is_blank] = values, np.nan
    likeliest = np.where(is_blank, NO_CLASS, places[values.argmax(axis=1)])
    return Entrant(group.name, group.first, likeliest, Probabilities(spread, decides=True))


def of_lone_column(column: FileColumn, positive: int) -> Entrant:
    """One of two classes. At exactly one half, the model predicts the other."""
    chances = column.numbers
    values = np.empty((len(chances), 2))
    values[:, positive], values[:, 1 - positive] = chances, (1 - chances).round(15)
    classes = np.where(np.isnan(chances), NO_CLASS, np.where(chances > 0.5, positive, 1 - positive))
    return Entrant(column.heading, column, classes, Probabilities(values, decides=True), positive)


def class_in_heading(heading: str, classes: Sequence[str], spellings: Spellings) -> int | None:
    """The class that a name such as `p_spam` gives. In `model_1`, the 1 is no class."""
    parts = headings.words(heading)
    found: dict[int, int] = {}
    for start in range(len(parts)):
        for end in range(start + 1, len(parts) + 1):
            texts = {separator.join(parts[start:end]) for separator in " _-"}
            names = (match_name(spellings.name(text, heading), classes) for text in texts)
            is_marked = start > 0 and parts[start - 1] in headings.PROBABILITY | {"class", "label"}
            for name in filter(None, names):
                if is_marked or (len(parts[start]) > 1 and parts[start][-1].isalpha()):
                    found[classes.index(name)] = end - start
    # `p_not_spam` holds the words of `spam` too.
    longest = [at for at, size in found.items() if size == max(found.values())]
    is_negated = not {"not", "non", "no"}.isdisjoint(parts) and max(found.values(), default=0) == 1
    is_negated = is_negated and all(name_key(classes[at]) != "no" for at in longest)
    return longest[0] if len(longest) == 1 and not is_negated else None


def conventional_positive(classes: Sequence[str]) -> int | None:
    """Where 1, True, yes or the like stands among two classes."""
    keys = list(map(name_key, classes))
    return next((keys.index(pair[1]) for pair in OPPOSITES if set(pair) == set(keys)), None)


def positive_fixes(classes: Sequence[str]) -> list[Fix]:
    return [Fix("positive", name, f"if it is the probability of {name}") for name in classes]


def with_thresholds(
    entrants: Sequence[Entrant],
    thresholds: Sequence[str],
    classes: Sequence[str],
    positive: int | None,
) -> list[Entrant]:
    """Each of `thresholds` is [MODEL=]P[,P...]. Several for one model race as `model@P`."""
    stated: dict[str | None, list[float]] = {}
    able = [entrant.name for entrant in entrants if entrant.given]
    if not able or len(classes) != 2:
        need = (
            f"two classes, not {len(classes):,}" if able else "probabilities, and no model has any"
        )
        raise InputError(f"a threshold needs {need}", field="thresholds")
    for text in thresholds:
        model, is_named, levels = text.rpartition("=")
        name = match_name(model, able) if is_named else None
        if is_named and name is None:
            raise InputError(
                f"no model {quoted(model)} has probabilities; those that do are {listed(able)}",
                field="thresholds",
            )
        stated.setdefault(name, []).extend(map(_level, levels.split(",")))
    cut: list[Entrant] = []
    for entrant in entrants:
        own = stated.get(entrant.name, stated.get(None)) if entrant.given else None
        cut.extend(_cut(entrant, list(dict.fromkeys(own)), classes, positive) if own else [entrant])
    return cut


def _level(text: str) -> float:
    try:
        level = parse_score(text.strip())
    except ValueError:
        level = np.nan
    if not 0 < level < 1:
        message = f"write a probability between 0 and 1, such as 0.3, not {quoted(text)}"
        raise InputError(message, field="thresholds")
    return level


def _cut(
    entrant: Entrant, levels: list[float], classes: Sequence[str], stated: int | None
) -> Iterator[Entrant]:
    assert entrant.given is not None
    choices = (stated, entrant.positive, conventional_positive(classes))
    positive = next((at for at in choices if at is not None), None)
    if positive is None:
        message = "it is unclear which class's probability this applies to"
        raise InputError(message, field="thresholds", fixes=positive_fixes(classes))
    chances = entrant.given.values[:, positive]
    given = replace(entrant.given, decides=False)
    for level in levels:
        name = f"{entrant.name}@{format_number(level)}" if len(levels) > 1 else entrant.name
        said = np.where(chances >= level, positive, 1 - positive)
        yield Entrant(
            name, entrant.column, np.where(np.isnan(chances), NO_CLASS, said), given, positive
        )
