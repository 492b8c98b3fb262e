"""Probabilities: a column per class that add up to 1 on each row, or one column for two classes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.spellings import Spellings
from race_tui.support.arrays import Bools, Floats
from race_tui.table.infer.headings import MARKERS, PROBABLE, words

_AROUND = "_.:/ =()[],|'\""
_JOINT = re.compile(r"[_.:/ =(\[,|-]|(?<=[a-z])(?=[A-Z][a-z]|[0-9]+\Z)")
_SAMPLED_ROWS = 200


class Chances(NamedTuple):
    """One model's probability of each class."""

    stem: str
    """What its columns' names share."""
    columns: Sequence[FileColumn]
    classes: Sequence[str]
    values: Floats
    """Rows by `classes`; NaN where it gave none."""

    @classmethod
    def lone(cls, column: FileColumn, classes: Collection[str], positive: str) -> "Chances":
        """The other class comes first, and so is predicted at exactly one half."""
        values = np.column_stack([(1 - column.numbers).round(15), column.numbers])
        return cls(column.heading, [column], sorted(classes, key=positive.__eq__), values)


def find_groups(columns: Sequence[FileColumn], spellings: Spellings) -> list[Chances]:
    """The headings propose each group and its classes, and the values confirm it."""
    stems = defaultdict[tuple[str, bool, str], dict[FileColumn, str]](dict)
    for column in columns:
        if column.has_fractions or column.is_from_0_to_1 or (column.numbers > 50).any():
            for stem, part, is_prefix in _splits(column.heading):
                stems[stem, is_prefix, column.model].setdefault(column, part)

    def priority(key: tuple[str, bool, str]) -> tuple[bool, int]:
        """Known classes first. `rf_big_ham` belongs to `rf_big` before it can belong to `rf`."""
        return any(spellings.name(p) in spellings.classes for p in stems[key].values()), len(key[0])

    groups, taken = [], set[FileColumn]()
    for key in sorted((key for key in stems if len(stems[key]) > 1), key=priority, reverse=True):
        named = {_class_of(p, c, spellings): c for c, p in stems[key].items() if c not in taken}
        known = {name: column for name, column in named.items() if name in spellings.classes}
        if members := next((each for each in (named, known) if _is_group(each, spellings)), None):
            own = list(members.values())
            groups.append(Chances(without_markers(key[0]), own, list(members), _shares(own)))
            taken.update(own)
    return groups


def _class_of(part: str, column: FileColumn, spellings: Spellings) -> str:
    name = spellings.name(part, column.heading)
    return name if name in spellings.classes else spellings.name(without_markers(part))


def _is_group(members: dict[str, FileColumn], spellings: Spellings) -> bool:
    if len(members) < 2 or "" in members:
        return False
    columns, are_codes = list(members.values()), all(map(str.isdecimal, members))
    sample = _shares(columns, _SAMPLED_ROWS)
    faults = is_faulty(sample).sum()
    # Two models of the classes 0 and 1 may happen to disagree on all of a few rows.
    if all(column.counts.keys() <= {"0", "1"} for column in columns):
        return len(sample) >= 20 and not faults
    # Columns that name every class must add up; `seed_0` and `seed_1` need not.
    are_all_classes = members.keys() == spellings.classes.keys() and not are_codes
    return are_all_classes or bool(faults < (~np.isnan(sample[:, 0])).sum() / 4)


def _shares(columns: Sequence[FileColumn], rows: int | None = None) -> Floats:
    """Rows by columns, as shares of 1; NaN for none. Percentages are converted."""
    values = np.column_stack([column.numbers[:rows] for column in columns])
    gaps = np.isnan(values)
    values = np.where(gaps, 0, values)
    values /= 100 if values.sum() > 50 * (~gaps).any(axis=1).sum() else 1
    # A blank stands for 0 if the rest add up. If not, the row gives no class.
    values[gaps.any(axis=1) & is_faulty(values)] = np.nan
    return values


def is_faulty(values: Floats) -> Bools:
    """The rows that are no probabilities, with room for rounding. A blank row is no fault."""
    slack = min(0.1, 0.011 + 0.005 * values.shape[1])
    return np.asarray((np.abs(values.sum(axis=1) - 1) > slack) | (values < 0).any(axis=1))


def _splits(heading: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to read a name as a stem and a class, and whether the stem comes first."""
    yield "", heading, True
    for found in _JOINT.finditer(heading):
        before = heading[: found.start()].strip(_AROUND)
        after = heading[found.end() :].strip(_AROUND)
        if before and after:
            yield before, after, True
            yield after, before, False


def without_markers(text: str) -> str:
    """`spam` for `prob_spam` and for `spam_score`."""
    parts = re.split(r"([\W_])", text)
    for end in (0, -1):
        while parts and parts[end].casefold().strip(_AROUND) in MARKERS | {""}:
            del parts[end]
    return "".join(parts).strip(_AROUND)


def class_in_heading(heading: str, classes: Sequence[str]) -> str | None:
    """The class that a name such as `p_spam` gives. In `model_1`, the 1 is no class."""
    parts = f" {' '.join(words(heading))} "
    markers = [f" {word}" for word in PROBABLE | {"class", "label"}]
    found = (
        name
        for name in classes
        for before in ([""] if len(name) > 1 and not name.lstrip("-").isdecimal() else markers)
        if f"{before} {' '.join(words(name))} " in parts
    )
    name = max(found, key=len, default="")  # `p_not_spam` holds the word `spam` too.
    rest = set(words(heading)) - set(words(name))
    return (
        name if name and rest.isdisjoint(["not", "non", "no", *map(str.lower, classes)]) else None
    )
