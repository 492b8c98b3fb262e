"""How a model's features and categories meet a table's columns."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from race_tui.models.importing.portable import Feature, Portable, UnsupportedError, Weights, rewired
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, listed, quoted
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.names import match_name, name_key, plain_name
from race_tui.table.table import OTHER, CategoryColumn, NumberColumn, Table, TextColumn


@contextmanager
def about(model: str, file: Path | None = None) -> Iterator[None]:
    """Start the sentence of an error with the model that it is about."""
    try:
        yield
    except InputError as error:
        message = f"the model {quoted(model)} {error.message}"
        named = InputError(message, field=error.field, fixes=error.fixes)
        raise (named if file is None else named.at(str(file))) from error.__cause__


class Source(NamedTuple):
    """The table's column that feeds one feature of a model."""

    column: str
    category: str | None = None
    """If the feature is a dummy, such as `colour_red`: the category where it is 1."""


@dataclass(frozen=True)
class Needs:
    """What a model takes from a table. Errors from here continue a sentence about the model."""

    features: Sequence[Feature]
    by_position: bool
    used: Collection[int]
    """The features that reach the model. The others may be absent."""

    @classmethod
    def of(cls, portable: Portable) -> Self:
        used = {column.feature for column in portable.model.columns}
        return cls(portable.features, portable.by_position, used)

    def sources(self, table: Table) -> list[Source | None]:
        if self.by_position:
            return list(self._in_order(table))
        names = [column.name for column in table.columns if column.name != table.label_name]
        # LightGBM writes a space as an underscore.
        spellings = {name.replace(" ", "_"): name for name in names} | {n: n for n in names}
        found: list[Source | None] = []
        for at, feature in enumerate(self.features):
            name = match_name(feature.name, spellings)
            found.append(Source(spellings[name]) if name else self._dummy(table, at))
            if at in self.used and found[-1] is None:
                raise _absent(table, feature.name)
        return found

    def notes(self, model: str, table: Table) -> list[str]:
        if not self.by_position:
            return []
        names = listed(source.column for source in self._in_order(table))
        return [f"{model} does not name its features, so it takes these in order: {names}"]

    def _in_order(self, table: Table) -> list[Source]:
        beside_label = [column for column in table.columns if column.name != table.label_name]
        for columns in (table.features, beside_label):
            if len(columns) == len(self.features):
                return [Source(column.name) for column in columns]
        names = [column.name for column in table.features]
        cause = (
            f"takes {len(self.features)} columns, but the table has {len(names)}: {listed(names)}"
        )
        if any(isinstance(column, CategoryColumn) for column in table.features):
            cause += (
                ". An array does not say which of its columns is which category; fit the model on "
                "a data frame, or put the encoder in its pipeline"
            )
        raise InputError(cause)

    def _dummy(self, table: Table, at: int) -> Source | None:
        """A category that no row shows counts if it stands beside the dummies of those that do."""
        for column in sorted(table.features, key=lambda column: -len(column.name)):
            if not isinstance(column, CategoryColumn) or not self._suffix(at, column):
                continue
            run = [at]
            for step in (-1, 1):
                other = at + step
                while 0 <= other < len(self.features) and self._suffix(other, column):
                    run, other = [*run, other], other + step
            known = [_spelt(self._suffix(other, column), column.named) for other in run]
            if known[0] or any(known):
                suffix = self._suffix(at, column)
                return Source(
                    column.name, known[0] or (BLANK if suffix == "nan" else suffix.strip())
                )
        return None

    def _suffix(self, at: int, column: CategoryColumn) -> str:
        name, cut = self.features[at].name, len(column.name)
        stems = (name_key(column.name), name_key(column.name.replace(" ", "_")))
        return (
            name[cut + 1 :] if name_key(name[:cut]) in stems and name[cut : cut + 1] in "_=" else ""
        )

    def adapted(self, table: Table) -> Table:
        """The table with the categories that only the model knows, and its codes as categories."""
        for at, source in enumerate(self.sources(table)):
            if source is None or at not in self.used:
                continue
            column = table.column(source.column)
            names = [source.category] if source.category else self.features[at].categories
            if names is None or isinstance(column, TextColumn):
                continue
            if isinstance(column, NumberColumn):
                column = _as_categories(column, names)
            elif not source.category:
                self.spellings(at, column)
            new = {name_key(name): name for name in names if not _spelt(name, column.named)}
            if not column.declared and len(column.categories) + len(new) <= MAX_CLASSES:
                column = column.with_categories(filter(None, map(plain_name, new.values())))
            table = table.with_column(column)
        return table

    def spellings(self, at: int, column: CategoryColumn) -> dict[str, str]:
        """For each of the column's categories that the model knows, the model's name for it."""
        known, name = self.features[at].categories or [], quoted(column.name)
        alike: dict[str, list[str]] = {}
        for category in known:
            alike.setdefault(name_key(category), []).append(category)
        found = {}
        for category in column.named:
            group = alike.get(name_key(category), [])
            if len(group) > 1 and not set(group) <= set(column.named):
                raise InputError(
                    f"tells {quoted(group[0])} from {quoted(group[1])} in {name}, but a table "
                    "reads them as one category; spell them alike and fit it again"
                )
            spelt = category if category in group else next(iter(group), None)
            if spelt := spelt or _same_number(category, known):
                found[category] = spelt
        held = set(np.array(column.categories)[column.possible[~column.blank].any(axis=0)].tolist())
        strangers = [name for name in column.named if name in held and name not in found]
        if strangers and (self.features[at].is_closed or not found):
            raise InputError(
                f"does not know the category {quoted(strangers[0])} of {name}; "
                f"it knows {listed(known)}"
            )
        return found

    def bound(self, portable: Portable, table: Table, classes: Sequence[int]) -> Ensemble | Weights:
        """The model on the features of an adapted table. `classes` renumbers its own."""
        sources, positions = (
            self.sources(table),
            {c.name: at for at, c in enumerate(table.features)},
        )
        spellings: dict[int, dict[str, str]] = {}
        columns = []
        for own in portable.model.columns:
            source = sources[own.feature]
            assert source is not None
            column = table.column(source.column)
            if isinstance(column, TextColumn):
                absent = _absent(table, column.name)
                raise UnsupportedError(f"it {absent.message}", fixes=absent.fixes)
            at = positions[column.name]
            if isinstance(column, NumberColumn):
                columns.append(replace(own, feature=at))
            elif source.category is not None:
                columns.append(own.through(at, {source.category: 1.0}, 0.0))
            elif own.values is None:
                columns.append(own.through(at, numbers_of(column) | {BLANK: np.nan}, np.nan))
            else:
                if own.feature not in spellings:
                    is_known = self.features[own.feature].categories is not None
                    spellings[own.feature] = self.spellings(own.feature, column) if is_known else {}
                columns.append(_respelt(own, at, spellings[own.feature]))
        return rewired(portable.model, classes, columns)

    def check_numbers_are_listed(self, portable: Portable, table: Table) -> None:
        """A category that is taken as a number cannot be bounded while it may be any value."""
        sources = self.sources(table)
        for own in portable.model.columns:
            source = sources[own.feature]
            if source is None or source.category is not None or own.values is not None:
                continue
            column = table.column(source.column)
            if (
                isinstance(column, CategoryColumn)
                and OTHER in column.categories
                and not _is_flag(column)
            ):
                raise InputError(
                    f"takes {quoted(column.name)} as a number, but it races as categories, and a "
                    "blank there may be a value that no row shows. List its values: as a pandas "
                    f"categorical, or by writing {'|'.join(column.named[:3])} for a blank"
                )


def numbers_of(column: CategoryColumn) -> dict[str, float]:
    """The categories of a column that a model takes as numbers. True is 1, and False is 0."""
    if _is_flag(column):
        return {name: float(name_key(name) == "true") for name in column.named}
    numbers = {name: _number(name) for name in column.named}
    if words := [name for name, number in numbers.items() if np.isnan(number)]:
        raise InputError(
            f"takes {quoted(column.name)} as numbers, but it holds words such as "
            f"{quoted(words[0])}; put the encoder that turns them into numbers in its pipeline"
        )
    return numbers


def _is_flag(column: CategoryColumn) -> bool:
    return set(map(name_key, column.named)) <= {"true", "false"}


def _number(name: str) -> float:
    try:
        return float(name)
    except ValueError:
        return np.nan


def _same_number(name: str, names: Sequence[str]) -> str | None:
    number = _number(name)
    return None if np.isnan(number) else next((n for n in names if _number(n) == number), None)


def _spelt(name: str, names: Sequence[str]) -> str | None:
    spaced = {name.replace(" ", "_"): name for name in names}
    return match_name(name, names) or spaced.get(name) or _same_number(name, names)


def _respelt(column: Recoding, feature: int, spellings: dict[str, str]) -> Recoding:
    own = column.values or {}
    pairs = (spellings | {BLANK: BLANK}).items()
    return replace(column, feature=feature, values={n: own[m] for n, m in pairs if m in own})


def _as_categories(column: NumberColumn, known: Sequence[str]) -> CategoryColumn:
    """An open cell may be any code within it, or a number that is none of the codes."""
    seen, codes = column.low[~column.open].tolist(), [_number(name) for name in known]
    if np.isnan(codes).any() and seen:
        raise InputError(f"takes {quoted(column.name)} as {listed(known)}, but it holds numbers")
    names = {class_name(number): number for number in seen} | {
        plain_name(name): code for name, code in zip(known, codes, strict=True) if code not in seen
    }
    require_within(len(names), MAX_CLASSES, "categories", f"takes {quoted(column.name)} as codes")
    numbers = np.array(list(names.values()))
    possible = ~((numbers < column.low[:, None]) | (numbers > column.high[:, None]))
    if column.open.any():
        names, possible = names | {OTHER: np.nan}, np.column_stack([possible, column.open])
    blank = np.isinf(column.low) & np.isinf(column.high)
    return CategoryColumn(column.name, tuple(names), possible, blank)


def _absent(table: Table, name: str) -> InputError:
    """Why the table cannot give this feature, and what would let it."""
    cause = f"takes {quoted(name)}, which"
    if table.label_name and match_name(name, [table.label_name]):
        return InputError(
            f"{cause} is the table's label", fixes=[Fix("unlabelled", True, "if it has no label")]
        )
    for column in table.columns:
        if isinstance(column, TextColumn) and column.name == name:
            fixes = [Fix("numbers", name, "to read it"), Fix("categories", name, "to read it")]
            return InputError(f"{cause} is set aside here ({column.reason})", fixes=fixes)
        if isinstance(column, NumberColumn) and name.startswith(f"{column.name}_"):
            fix = Fix("categories", column.name, f"if {name} stands for one of its codes")
            return InputError(f"{cause} is no feature here", fixes=[fix])
    names = [column.name for column in table.features]
    has = f"the table has {counted(len(names), 'feature')}: {listed(names)}"
    return InputError(f"{cause} is no feature here; {has}")
