"""How a model's features and categories meet a table's columns."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from race_tui.models.importing.categories import (
    as_categories,
    is_flag,
    numbers_of,
    spellings,
    spelt,
)
from race_tui.models.importing.portable import Feature, Portable, Weights, rewired
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, listed, quoted
from race_tui.table.limits import MAX_CLASSES
from race_tui.table.notation.names import match_name, name_key, plain_name
from race_tui.table.table import OTHER, CategoryColumn, NumberColumn, Table, TextColumn


@contextmanager
def about(model: str, file: Path | None = None) -> Iterator[None]:
    """Put "the model NAME" in front of the message of any InputError."""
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
        written = {name.replace(" ", "_"): name for name in names} | {n: n for n in names}
        found: list[Source | None] = []
        for at, feature in enumerate(self.features):
            name = match_name(feature.name, written)
            found.append(Source(written[name]) if name else self._dummy(table, at))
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
        """The column and category that a one-hot feature such as `colour_red` stands for.

        A category that no row shows is accepted if its feature stands next to those of known ones.
        """
        for column in sorted(table.features, key=lambda column: -len(column.name)):
            if not isinstance(column, CategoryColumn):
                continue
            suffix_of = partial(_suffix, column.name)
            if not (suffix := suffix_of(self.features[at])):
                continue
            if category := spelt(suffix, column.named):
                return Source(column.name, category)
            sides = self.features[:at][::-1], self.features[at + 1 :]
            beside = (other for side in sides for other in takewhile(bool, map(suffix_of, side)))
            if any(spelt(other, column.named) for other in beside):
                return Source(column.name, BLANK if suffix == "nan" else plain_name(suffix))
        return None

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
                column = as_categories(column, names)
            elif not source.category:
                self._spellings(at, column)
            new = {name_key(name): name for name in names if not spelt(name, column.named)}
            if not column.declared and len(column.categories) + len(new) <= MAX_CLASSES:
                column = column.with_categories(filter(None, map(plain_name, new.values())))
            table = table.with_column(column)
        return table

    def _spellings(self, at: int, column: CategoryColumn) -> dict[str, str]:
        """As `spellings`, but categories that the model cannot have been meant for are refused."""
        feature = self.features[at]
        if feature.categories is None:
            return {}
        found = spellings(feature.categories, column)
        strangers = [name for name in column.shown if name != OTHER and name not in found]
        if strangers and (feature.is_closed or not found):
            raise InputError(
                f"does not know the category {quoted(strangers[0])} of {quoted(column.name)}; "
                f"it knows {listed(feature.categories)}"
            )
        return found

    def bound(self, portable: Portable, table: Table, classes: Sequence[int]) -> Ensemble | Weights:
        """The model on the features of an adapted table. `classes` renumbers its own."""
        sources = self.sources(table)
        positions = {column.name: at for at, column in enumerate(table.features)}
        spelling: dict[int, dict[str, str]] = {}
        columns = []
        for own in portable.model.columns:
            source = sources[own.feature]
            assert source is not None
            column = table.column(source.column)
            if isinstance(column, TextColumn):
                raise _absent(table, column.name)
            at = positions[column.name]
            if isinstance(column, NumberColumn):
                columns.append(replace(own, feature=at))
            elif source.category is not None:
                columns.append(own.through(at, {source.category: 1.0}, 0.0))
            elif own.values is None:
                columns.append(own.through(at, numbers_of(column) | {BLANK: np.nan}, np.nan))
            else:
                if own.feature not in spelling:
                    spelling[own.feature] = self._spellings(own.feature, column)
                columns.append(_respelt(own, at, spelling[own.feature]))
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
                and not is_flag(column)
            ):
                raise InputError(
                    f"takes {quoted(column.name)} as a number, but it races as categories, and a "
                    "blank there may be a value that no row shows. List its values: as a pandas "
                    f"categorical, or by writing {'|'.join(column.named[:3])} for a blank"
                )


def _suffix(column: str, feature: Feature) -> str:
    """`red` for the feature `colour_red` or `colour=red` of the column `colour`, else nothing."""
    stem, rest = feature.name[: len(column)], feature.name[len(column) :]
    is_same = name_key(stem) in (name_key(column), name_key(column.replace(" ", "_")))
    return rest[1:] if is_same and rest.startswith(("_", "=")) else ""


def _respelt(column: Recoding, feature: int, spelling: dict[str, str]) -> Recoding:
    own = column.values or {}
    pairs = (spelling | {BLANK: BLANK}).items()
    return replace(column, feature=feature, values={n: own[m] for n, m in pairs if m in own})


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
