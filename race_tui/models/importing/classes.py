"""Imported models with their table, to which they may bring classes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

from race_tui.models.importing.portable import Portable
from race_tui.models.pool import Pool
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.meanings import Meanings
from race_tui.table.notation.names import braced, match_name, plain_name
from race_tui.table.table import Table

_Key = TypeVar("_Key")


class _TableAndPool(NamedTuple):
    table: Table
    pool: Pool


class OwnModels(_TableAndPool):
    """The models of a race, and the table with the classes and categories that they bring.

    It unpacks as `table, pool`. `notes` has a line for each thing that was decided on the way.
    """

    notes: tuple[str, ...] = ()

    def noting(self, notes: Iterable[str]) -> Self:
        noted = type(self)(*self)
        noted.notes = (*self.notes, *notes)
        return noted


def meet_classes(
    table: Table, models: Mapping[_Key, Portable], stated: Sequence[object], source: str
) -> tuple[Table, dict[_Key, list[int]]]:
    """The table with the models' classes, and each model's classes as numbers of the table's.

    `stated` says what the classes 0, 1, ... stand for.
    """
    names, codes = [str(name) for name in stated], _codes(len(stated))
    if names and all(model.classes != codes for model in models.values()):
        raise InputError(f"no model has just the classes {listed(codes)}", field="model_classes")
    meanings = Meanings(table.means, table.label.name)
    named = {
        key: names if model.classes == codes else [meanings.of(name) for name in model.classes]
        for key, model in models.items()
    }
    # Real names go first, since they may show that a numbering is not the table's.
    for key in sorted(named, key=lambda key: (models[key].is_numbered, -len(named[key]))):
        is_numbering = models[key].is_numbered and not names and named[key] == models[key].classes
        table = _with_classes(table, named[key], is_numbering, source)
    if len(table.classes) == 1:
        table = table.with_column(table.label.with_categories([f"not {table.classes[0]}"]))
    return table, {key: _numbers(own, table.classes, source) for key, own in named.items()}


def _numbers(own: list[str], classes: tuple[str, ...], source: str) -> list[int]:
    found = [match_name(name, classes) for name in own]
    if None in found or len(set(found)) < len(own):
        raise InputError(f"{source}: two of {listed(own)} are one class of the table")
    return [classes.index(str(name)) for name in found]


def _with_classes(table: Table, own: list[str], is_numbering: bool, source: str) -> Table:
    """A model brings new classes only if it has all the table's, or there are two in all."""
    new = [plain_name(name) for name in own if not match_name(name, table.classes)]
    total = len(table.classes) + len(new)
    require_within(total, MAX_CLASSES, "classes", source)
    lacks_some = total > len(own)
    # The table's 1 and 2 may be the model's 0 and 1, whether or not it has a third class.
    may_be_shifted = is_numbering and (lacks_some or (bool(table.classes) and "0" in new))
    if total <= 2 or not (may_be_shifted or (new and lacks_some)):
        return table.with_column(table.label.with_categories(new)) if new else table
    if own == _codes(len(own)):
        when = "the classes that 0, 1, ... stand for, in that order"
        raise InputError(
            f"{source}: a model knows its classes only as {listed(own)}, and the race's are "
            f"{listed(table.classes)}",
            fixes=[Fix("model_classes", ",".join(["CLASS"] * len(own)), when, is_example=True)],
        )
    raise InputError(
        f"{source}: the class {quoted(new[0])} is not among {listed(table.classes)}",
        fixes=[
            Fix("means", f"{new[0]}=CLASS", "if it stands for one of them", is_example=True),
            Fix("classes", braced(new)[1:-1], "if the table only lacks it"),
        ],
    )


def _codes(count: int) -> list[str]:
    return [str(number) for number in range(count)]
