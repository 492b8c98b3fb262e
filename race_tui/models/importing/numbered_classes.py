"""The classes of imported models, which XGBoost and LightGBM know only as 0, 1, 2 and so on."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from race_tui.models.boxes import Layout
from race_tui.models.importing.classes import with_classes
from race_tui.models.pool import class_indices
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed
from race_tui.table.notation.meanings import Meanings
from race_tui.table.notation.names import braced, match_name
from race_tui.table.table import Table

_Key = TypeVar("_Key")


def meet_classes(
    table: Table, of_models: Mapping[_Key, list[str]], stated: Sequence[object], source: str
) -> tuple[Table, dict[_Key, list[int]]]:
    """The table with the models' classes, and each model's classes as numbers of the table's.

    `stated` are the classes that 0, 1, ... stand for. Without it, a number is its own name.
    """
    names = [str(name) for name in stated]
    if names and not any(own == _numbers(len(names)) for own in of_models.values()):
        cause = f"no model has just the classes {listed(_numbers(len(names)))}"
        raise InputError(cause, field="model_classes")
    meanings, named = Meanings(table.means, table.label.name), {}
    for model, own in of_models.items():
        is_stated = own == _numbers(len(names))
        named[model] = names if is_stated else [meanings.of(name) for name in own]
    try:
        table = with_classes(table, list(named.values()), source)
    except InputError as error:
        for own in named.values():
            if own == _numbers(len(own)) and not all(match_name(n, table.classes) for n in own):
                raise _unnamed(table, len(own), source, error.fixes) from None
        raise
    layout = Layout.of(table)
    numbers = {model: class_indices(own, layout) for model, own in named.items()}
    for model, own in named.items():
        if len(set(numbers[model])) < len(own):
            raise InputError(f"{source}: two of {listed(own)} are one class of the table")
    return table, numbers


def _numbers(count: int) -> list[str]:
    return [str(number) for number in range(count)]


def _unnamed(table: Table, count: int, source: str, fixes: Sequence[Fix]) -> InputError:
    guess = [*sorted(table.classes), *["CLASS"] * count][:count]
    when = "the classes that 0, 1, ... stand for, in that order"
    return InputError(
        f"{source}: a model knows its classes only as {listed(_numbers(count))}, "
        f"and the table's are {listed(table.classes) or 'named by the other models'}",
        fixes=[Fix("model_classes", braced(guess)[1:-1], when, is_example=True), *fixes],
    )
