"""How models meet a table: their features its columns, and their categories its own.

The errors of one model continue a sentence about it, which `about` begins.
"""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from race_tui.models.boxes import Layout
from race_tui.models.importing.categories import adapted, is_flag, numbers_of, shown_spellings
from race_tui.models.importing.classes import meet_classes
from race_tui.models.importing.portable import Feature, Portable, Weights
from race_tui.models.trees.ensembles.recoding import BLANK
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.infer.columns import with_label
from race_tui.table.notation.names import match_name, plain_name
from race_tui.table.table import OTHER, CategoryColumn, Column, Table, TextColumn

Origin = tuple[str, Path | None]
"""A model's name, and its file if it has one."""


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


@dataclasses.dataclass(frozen=True)
class Match:
    """One model on a table that has all its classes and categories."""

    portable: Portable
    table: Table
    layout: Layout
    sources: dict[int, Source]
    """By the position of the feature. One that does not reach the model may have none."""
    classes: list[int]
    """The model's own, as numbers of the table's."""

    def bound(self) -> Ensemble | Weights:
        """The model on the table's features and classes."""
        positions = {name: at for at, name in enumerate(self.layout.features)}
        spelling: dict[int, dict[str, str]] = {}
        columns = []
        for own in self.portable.model.columns:
            name, dummy = self.sources[own.feature]
            if name not in positions:
                raise absent(self.table, name)
            column = self.table.features[at := positions[name]]
            if not isinstance(column, CategoryColumn):
                columns.append(replace(own, feature=at))
            elif dummy is not None:
                columns.append(own.through(at, {dummy: 1.0}, 0.0))
            elif own.values is None:
                columns.append(own.through(at, numbers_of(column) | {BLANK: np.nan}, np.nan))
            else:
                if own.feature not in spelling:
                    found = shown_spellings(self.portable.features[own.feature], column)
                    spelling[own.feature] = found | {BLANK: BLANK}
                pairs = spelling[own.feature].items()
                values = {ours: own.values[its] for ours, its in pairs if its in own.values}
                columns.append(replace(own, feature=at, values=values))
        classes = [self.classes[at] for at in self.portable.model.classes]
        return replace(self.portable.model, classes=classes, columns=columns)

    def require_listed_numbers(self) -> None:
        """A category that is taken as a number cannot be bounded while it may be any value."""
        numbers = _as_numbers(self.portable, self.sources)
        for column in (c for c in self.table.features if isinstance(c, CategoryColumn)):
            if column.name in numbers and OTHER in column.categories and not is_flag(column):
                raise InputError(
                    f"takes {quoted(column.name)} as a number, but it races as categories, and a "
                    "blank there may be a value that no row shows. List its values: as a pandas "
                    f"categorical, or by writing {'|'.join(column.named[:3])} for a blank"
                )


def matched(
    table: Table, portables: Mapping[Origin, Portable], model_classes: Sequence[object], place: str
) -> tuple[Table, dict[Origin, Match]]:
    """The table with what the models bring to it, and each model on that table.

    An answer may bring a new category too. That counts as `OTHER`, to which each model applies its
    own rule. If one has no rule, the column's categories are declared, and the answer is refused.
    """
    table, read, ruleless = with_label(table), set(), set()
    # Models that share their list of features, as in a file of weights, are looked up once.
    sources: dict[int, dict[int, Source]] = {}
    for origin, portable in portables.items():
        if id(portable.features) in sources:
            continue
        with about(*origin):
            sources[id(portable.features)] = own = sources_of(portable, table)
            ruleless |= _as_numbers(portable, own)
            for at in sorted(portable.used):
                feature, (name, dummy) = portable.features[at], own[at]
                if dummy or feature.categories is not None:
                    table = table.with_column(adapted(table.column(name), feature, dummy))
                if portable.adds_other:
                    read.add(name)
                if feature.is_closed:
                    ruleless.add(name)
    for column in table.features:
        if isinstance(column, CategoryColumn) and column.name in read and not column.declared:
            new = dataclasses.replace(column, declared=column.name in ruleless)
            table = table.with_column(new if new.declared else new.with_categories([OTHER]))
    table, classes = meet_classes(table, portables, model_classes, place)
    layout = Layout.of(table)
    return table, {
        origin: Match(portable, table, layout, sources[id(portable.features)], classes[origin])
        for origin, portable in portables.items()
    }


def _as_numbers(portable: Portable, sources: dict[int, Source]) -> set[str]:
    """The columns that reach the model as numbers, with no encoder or dummy between."""
    plain = (sources[own.feature] for own in portable.model.columns if own.values is None)
    return {name for name, dummy in plain if dummy is None}


def sources_of(portable: Portable, table: Table) -> dict[int, Source]:
    features, used = portable.features, portable.used
    names = dict.fromkeys(c.name for c in table.columns if c.name != table.label_name)
    if portable.by_position:
        for columns in (names, in_order := [column.name for column in table.features]):
            if len(columns) == len(features):
                return dict(enumerate(map(Source, columns)))
        raise InputError(
            f"takes {len(features)} columns, but the table has {len(in_order)}: "
            f"{listed(in_order)}. Fit it on a data frame, with any encoder in its pipeline"
        )
    sources = {}
    for at, feature in enumerate(features):
        name = _written(feature.name, names)
        if source := (Source(name) if name else _dummy(table, feature.name, features)):
            sources[at] = source
        elif at in used:
            raise absent(table, feature.name)
    return sources


def _dummy(table: Table, name: str, features: list[Feature]) -> Source | None:
    """The column and category of a one-hot feature such as `colour_red` or `colour=red`.

    With `=`, the category may be new, if each of the column's own has a feature too.
    """
    for column in table.features:
        if not isinstance(column, CategoryColumn) or not (suffix := _suffix(column, name)):
            continue
        if category := _written(suffix, [*column.named, OTHER]):
            return Source(column.name, category)
        own = [_suffix(column, feature.name) for feature in features]
        if "=" in name and all(match_name(category, own) for category in column.named):
            return Source(column.name, plain_name(suffix))
    return None


def _written(name: str, names: Collection[str]) -> str | None:
    """Which of the `names` a model means. LightGBM writes a space as an underscore."""
    if name.strip() in names:
        return name.strip()
    written = {own.replace(" ", "_"): own for own in names} | {own: own for own in names}
    return written.get(match_name(name, written) or "")


def _suffix(column: Column, feature: str) -> str:
    """`red` for the feature `colour_red` or `colour=red` of the column `colour`, else nothing."""
    stem, rest = feature[: len(column.name)], feature[len(column.name) :]
    return rest[1:] if rest.startswith(("_", "=")) and _written(stem, [column.name]) else ""


def absent(table: Table, name: str) -> InputError:
    """That the table cannot give this feature, and what would let it."""
    own = next((c for c in table.columns if _written(name, [c.name]) or _suffix(c, name)), None)
    has = f"the features are {listed(column.name for column in table.features)}"
    fixes = []
    if own and own.name == table.label_name:
        fixes = [Fix("unlabelled", True, f"if {own.name} is not the table's label")]
    elif isinstance(own, CategoryColumn):
        has = f"write {own.name}=CATEGORY, with one of {listed(own.named)}"
    elif own:
        kinds = ["numbers"] * isinstance(own, TextColumn) + ["categories"]
        fixes = [Fix(kind, own.name, "to read it as such") for kind in kinds]
    return InputError(f"takes {quoted(name)}, which is no feature here; {has}", fixes=fixes)
