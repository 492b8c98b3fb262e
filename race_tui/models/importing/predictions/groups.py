"""Columns that together give one model's probability of each class."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.spellings import CODE, Spellings
from race_tui.support.arrays import Bools, Floats
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed

_SEPARATOR = re.compile(r"[_.:/ =(\[,|-]")
_AROUND = "_.:/ =()[],|'\""
_SAMPLED_ROWS = 200
_OF_NUMBERS = headings.PROBABILITY | headings.LOGIT


@dataclass(frozen=True, eq=False)
class Group:
    """A column per class, such as `rf_ham` and `rf_spam`."""

    stem: str
    """What the columns' names share."""
    columns: dict[str, FileColumn]
    """By class."""

    @property
    def first(self) -> FileColumn:
        return next(iter(self.columns.values()))

    @property
    def name(self) -> str:
        """`rf` for the stem `rf_proba`."""
        return _without_markers(self.stem) or "model"

    @property
    def key(self) -> tuple[str, ...]:
        return (self.first.model,) if self.first.model else headings.owner(self.stem)

    @property
    def holds_logits(self) -> bool:
        is_marked = self.first.is_named(headings.LOGIT)
        return is_marked and not all(column.is_from_0_to_1 for column in self.columns.values())

    def values(self, rows: slice = slice(None)) -> Floats:
        """Rows by `columns`, as shares of 1. Logits and percentages are converted."""
        values = np.column_stack([column.numbers[rows] for column in self.columns.values()])
        is_blank = np.asarray(np.isnan(values).all(axis=1, keepdims=True))
        has_gaps = np.isnan(values).any(axis=1)
        if self.holds_logits:
            values = np.nan_to_num(values, nan=-1e300, neginf=-1e300, posinf=1e300)
            values = np.exp(values - values.max(axis=1, keepdims=True))
            values /= values.sum(axis=1, keepdims=True)
        elif np.median(np.nansum(values, axis=1)[~is_blank[:, 0]].tolist() or [0]) > 50:
            values = values / 100
        values = np.where(is_blank, np.nan, np.where(np.isnan(values), 0, values))
        # A blank stands for 0 if the rest add up. If not, the row gives no class.
        values[has_gaps & _is_faulty(values)] = np.nan
        return values

    def probabilities(self) -> Floats:
        values = self.values()
        if (faulty := _is_faulty(values)).any():
            row = int(faulty.argmax())
            names = [column.heading for column in self.columns.values()]
            raise InputError(
                f"{self.first.place(row)}: {listed(names, 4)} are not probabilities that add up "
                f"to 1, but {listed((f'{value:g}' for value in values[row]), 4)}",
                fixes=[Fix("ignore", self.first.model or ",".join(names), "to race without them")],
            )
        return np.minimum(values, 1)


def find_groups(
    columns: Sequence[FileColumn], spellings: Spellings, classes: Sequence[str]
) -> list[Group]:
    """The groups among the columns of a wide file, or of each model in a long one."""
    stems: dict[tuple[str, bool, str], dict[FileColumn, str]] = {}
    for column in filter(_may_be_probabilities, columns):
        for stem, part, is_prefix in _splits(column.heading):
            stems.setdefault((stem, is_prefix, column.model), {}).setdefault(column, part)
    groups, taken = [], set[FileColumn]()
    # `rf_big_ham` belongs to `rf_big` before it can belong to `rf`.
    for (stem, is_prefix, _), parts in sorted(stems.items(), key=lambda found: -len(found[0][0])):
        free = {part: column for column, part in parts.items() if column not in taken}
        if len(free) > 1 and (group := _group(stem, free, spellings, classes, is_prefix)):
            groups.append(group)
            taken.update(group.columns.values())
    return groups


def models_in(heading: str) -> set[str]:
    """The names that a model may get if this column is one of its group."""
    return {_without_markers(stem) for stem, _, _ in _splits(heading)}


def _group(
    stem: str,
    parts: dict[str, FileColumn],
    spellings: Spellings,
    classes: Sequence[str],
    is_prefix: bool,
) -> Group | None:
    named = {}
    for part, column in parts.items():
        name = spellings.name(part, column.heading)
        if not spellings.is_class(name):
            name = spellings.name(_without_markers(part), column.heading)
        if spellings.is_class(name) or (name and headings.role_of(name) != "bookkeeping"):
            named[name] = column
    known = {name: column for name, column in named.items() if spellings.is_class(name)}
    for members in (named, known):
        if len(members) < 2:
            continue
        group = Group(stem, members)
        are_codes = all(map(CODE.fullmatch, members))
        is_marked = group.first.is_named(_OF_NUMBERS)
        if not is_marked and not any(column.has_fractions for column in members.values()):
            # Two models of the classes 0 and 1 may happen to disagree on every row.
            is_telling = len(group.first.codes) >= 20 or group.first.holds_certainties
            if members.keys() != known.keys() or (are_codes and not is_telling):
                continue
        elif not (known or are_codes or (stem and is_prefix) or len(classes) < 2):
            continue
        if _is_faulty(group.values(slice(_SAMPLED_ROWS))).mean() <= 0.2:
            return group
        # These name every class, and so must add up; `seed_0` and `seed_1` need not.
        if members.keys() == set(classes) and (is_marked or not are_codes):
            return group
    return None


def _may_be_probabilities(column: FileColumn) -> bool:
    numbers = column.distinct_numbers
    if numbers is None:
        return False
    is_marked = column.is_named(_OF_NUMBERS)
    return is_marked or column.has_fractions or bool(np.nanmax(np.abs(numbers)) <= 1)


def _is_faulty(values: Floats) -> Bools:
    """The rows that are no probabilities, with room for rounding. A blank row is no fault."""
    slack = min(0.1, 0.011 + 0.005 * values.shape[1])
    return np.asarray((np.abs(values.sum(axis=1) - 1) > slack) | (values < 0).any(axis=1))


def _splits(heading: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to read a name as a stem and a class, and whether the stem comes first."""
    yield "", heading, True
    for text in dict.fromkeys((heading, headings.spaced(heading))):
        for found in _SEPARATOR.finditer(text):
            before, after = text[: found.start()].strip(_AROUND), text[found.end() :].strip(_AROUND)
            if before and after:
                yield before, after, True
                yield after, before, False


def _without_markers(text: str) -> str:
    """`spam` for `prob_spam` and for `spam_score`."""
    parts = re.split(f"({_SEPARATOR.pattern})", text)
    for end in (0, -1):
        while parts and parts[end].casefold().strip(_AROUND) in headings.MARKERS | {""}:
            del parts[end]
    return "".join(parts).strip(_AROUND)
