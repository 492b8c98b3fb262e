"""Users' own models meet their table."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from race_tui.models.pool import Pool
from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.names import match_name, name_key, plain_name
from race_tui.table.table import Table


class OwnModels(NamedTuple):
    """The models of a race, and the table with the classes and categories that they bring."""

    table: Table
    pool: Pool


def first_mention(grid: Grid, columns: Sequence[int], name: str) -> str:
    """Where a class first stands in these columns."""
    cells = ((row, at, texts[at]) for row, texts in enumerate(grid.rows) for at in columns)
    return next(grid.place(row, at) for row, at, text in cells if plain_name(text) == name)


def with_classes(
    table: Table,
    of_models: Sequence[Iterable[str]],
    source: str,
    place_of: Callable[[str], str] | None = None,
) -> Table:
    """Add the classes that only the models name, unless they look like a mismatch."""
    place = place_of or (lambda _: source)
    spelling: dict[str, str] = {}
    mentions: Counter[str] = Counter()
    keys_of_models = []
    for names in of_models:
        keys = {name_key(name): plain_name(name) for name in names}
        for key, name in keys.items():
            spelling.setdefault(key, name)
        mentions.update(list(keys))
        keys_of_models.append(list(keys))
        require_within(len(spelling), MAX_CLASSES, "classes", source)
    new = [name for name in spelling.values() if match_name(name, table.classes) is None]
    unnamed = [name for name in table.classes if name_key(name) not in spelling]
    for name in new:
        if len(table.classes) >= 2:
            is_widespread = mentions[name_key(name)] >= min(2, len(of_models))
            is_plausible = is_widespread and not unnamed and bool(table.label.blank.any())
        else:
            is_plausible = not unnamed or len(new) == 1
        if not is_plausible:
            raise InputError(
                f"{place(name)}: the class {quoted(name)} is not among the table's, which are "
                f"{listed(table.classes)}. If it is one more class, add it with --classes"
            )
    # With no label known, only the other models show that one writes 0 and 1 for ham and spam.
    alone = [own for own in keys_of_models if len(own) > 1 and all(mentions[k] == 1 for k in own)]
    if alone and len(of_models) > 1 and not table.classes:
        name = spelling[alone[0][0]]
        raise InputError(
            f"{place(name)}: the class {quoted(name)} and the rest of this model's are named by "
            "no other model. Write the classes alike, or list them all with --classes"
        )
    return table.with_column(table.label.with_categories(new))
