"""A grid of texts to a table: which column is what."""

import shlex
from collections.abc import Sequence

from race_tui.support.errors import InputError
from race_tui.support.text import counted, listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import column_types as kinds
from race_tui.table.infer.values import ColumnReader
from race_tui.table.notation.names import is_unknown, match_name, sorted_names
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.options import ReadOptions, find_column, find_columns, parse_limits
from race_tui.table.table import CategoryColumn, Column, NumberColumn, Table, TextColumn

_LABEL, _ID, _IGNORED = "--label", "--id", "--ignore"


def build_table(grid: Grid, options: ReadOptions) -> tuple[Table, list[str]]:
    """The table, and a line for each thing that was decided on the way."""
    reader = _reader(grid, options)
    roles = _stated_roles(grid, options)
    notes = list(grid.notes)
    first = grid.header[0]
    if first not in roles and _is_row_index(first, reader):
        roles[first] = kinds.ROW_NUMBERS
        notes.append("Skipped the unnamed column of row numbers")
    header = [name for name in grid.header if roles.get(name) != kinds.ROW_NUMBERS]

    def free() -> list[str]:
        return [name for name in header if name not in roles and name not in grid.unnamed]

    if options.id is None and (plain_id := kinds.default_id(free())):
        roles[plain_id] = _ID
    if options.labelled and options.label is None:
        unclaimed = [name for name in header if roles.get(name, kinds.CATEGORY) == kinds.CATEGORY]
        roles[default_label(unclaimed, reader)] = _LABEL
    pairable = [] if options.context_only else free()
    for name in header:
        if name not in roles:
            roles[name] = _inferred_role(name, reader, options)
    pairs = kinds.end_pairs([name for name in pairable if roles[name] == kinds.NUMBER])
    pairs = {stem: ends for stem, ends in pairs.items() if stem not in header}

    stems = {low: stem for stem, (low, _) in pairs.items()}
    highs = {high for _, high in pairs.values()}
    columns = [
        reader.pair(stems[name], *pairs[stems[name]])
        if name in stems
        else _column(name, roles[name], reader, options)
        for name in header
        if roles[name] != _ID and name not in highs
    ]
    holder = {role: name for name, role in roles.items()}
    table = Table(
        reader.row_ids(holder.get(_ID)),
        _limited(columns, reader, options),
        holder.get(_LABEL),
        holder.get(_ID),
    )
    if pairs:
        notes.append(f"Intervals from pairs of columns: {listed(pairs, 6)}")
    return table, [*_describe(table, reader), *notes, *reader.notes]


def build_like(grid: Grid, template: Table, options: ReadOptions) -> Table:
    reader = _reader(grid, options)
    pairs = kinds.end_pairs(grid.header)
    columns: list[Column] = []
    for model in template.columns:
        is_label = model.name == template.label_name
        name = match_name(model.name, grid.header)
        stem = match_name(model.name, pairs)
        if isinstance(model, TextColumn):
            if name is not None:
                columns.append(TextColumn(model.name, tuple(reader.texts[name]), model.reason))
        elif name is not None and isinstance(model, CategoryColumn):
            last = options.classes if is_label else ()
            read = reader.categories(name, first=model.categories, last=last, label=is_label)
            columns.append(CategoryColumn(model.name, read.categories, read.possible, read.blank))
        elif name is not None:
            numbers = reader.numbers(name)
            columns.append(NumberColumn(model.name, numbers.low, numbers.high))
        elif stem is not None and isinstance(model, NumberColumn):
            columns.append(reader.pair(model.name, *pairs[stem]))
        elif options.labelled or not is_label:
            raise InputError(
                f"{grid.source}: the column {quoted(model.name)} is missing; "
                f"the columns are {listed(grid.header, 40)}"
            )
    names = {column.name for column in columns}
    unused = [name for name in grid.header if match_name(name, names) is None]
    if options.id is not None:
        id_name: str | None = find_column(options.id, grid.header, _ID, grid.source)
    else:
        id_name = match_name(template.id_name or "", unused) or kinds.default_id(unused)
    label_name = template.label_name if template.label_name in names else None
    return Table(reader.row_ids(id_name), _limited(columns, reader, options), label_name, id_name)


def _reader(grid: Grid, options: ReadOptions) -> ColumnReader:
    if not grid.rows:
        raise InputError(f"{grid.source}: there are no rows, only a header")
    return ColumnReader(grid, options.missing)


def _stated_roles(grid: Grid, options: ReadOptions) -> dict[str, str]:
    pairs = kinds.end_pairs(grid.header)
    names = [*grid.header, *pairs]
    label = options.label if options.labelled else None
    roles: dict[str, str] = {}
    said: dict[str, str] = {}
    for option, role, texts in (
        (_LABEL, _LABEL, [] if label is None else [label]),
        (_ID, _ID, [] if options.id is None else [options.id]),
        (_IGNORED, _IGNORED, options.ignore),
        ("--category", kinds.CATEGORY, options.categories),
        ("--number", kinds.NUMBER, options.numbers),
    ):
        if role in (_LABEL, _ID):
            found = [find_column(text, grid.header, option, grid.source) for text in texts]
        else:
            found = find_columns(texts, names, option, grid.source)
        for name in (end for stem in found for end in pairs.get(stem, [stem])):
            earlier = said.setdefault(name, option)
            if earlier != option and (earlier, role) != (_LABEL, kinds.CATEGORY):
                raise InputError(f"{grid.source}: {quoted(name)} is both {earlier} and {option}")
            roles.setdefault(name, role)
    return roles


def _is_row_index(name: str, reader: ColumnReader) -> bool:
    texts = reader.texts[name]
    is_unnamed = name in reader.grid.unnamed or name == "Unnamed: 0"
    return is_unnamed and all(map(str.isdecimal, texts)) and len(set(texts)) == len(texts)


def default_label(free: Sequence[str], reader: ColumnReader) -> str:
    """The label among the columns that have no other role."""
    grid = reader.grid
    free = [name for name in free if name not in grid.unnamed] or free
    if not free:
        raise InputError(f"{grid.source}: no column is left to be the label; pass --label COLUMN")
    name = kinds.default_label(free)
    if name.casefold() in ("label", "class"):
        return name
    counts = kinds.known_counts(reader.texts[name], reader.missing)
    kind = kinds.infer_kind(name, reader.texts[name], reader.missing)
    fractions = sum(not float(text).is_integer() for text in counts if PLAIN_NUMBER.fullmatch(text))
    if kind == kinds.NUMBER:
        is_varied = len(counts) > 20 and 2 * len(counts) > sum(counts.values())
        kind = "measurements" if fractions > 4 or is_varied else kinds.CATEGORY
    if kind not in (kinds.CATEGORY, "too many different values"):
        raise InputError(
            f"{grid.source}: the last column, {quoted(name)}, looks like {kind}, not classes. "
            f"Name the label with --label; the columns are {listed(grid.header, 40)}"
        )
    return name


def _inferred_role(name: str, reader: ColumnReader, options: ReadOptions) -> str:
    if options.context_only:
        return "context"
    if name in reader.grid.unnamed:
        return "no name"
    nominal = name in reader.grid.nominal
    return kinds.infer_kind(name, reader.texts[name], reader.missing, nominal=nominal)


def _column(name: str, role: str, reader: ColumnReader, options: ReadOptions) -> Column:
    if role == _LABEL:
        return reader.categories(name, last=options.classes, label=True)
    if role == kinds.CATEGORY:
        return reader.categories(name)
    if role == kinds.NUMBER:
        return reader.numbers(name)
    return TextColumn(name, tuple(reader.texts[name]), role)


def _limited(
    columns: list[Column], reader: ColumnReader, options: ReadOptions
) -> tuple[Column, ...]:
    names = [column.name for column in columns if isinstance(column, NumberColumn)]
    limits = parse_limits(options.limits, names, reader.grid.header, reader.grid.source)
    return tuple(
        reader.within(column, limits[column.name])
        if isinstance(column, NumberColumn) and column.name in limits
        else column
        for column in columns
    )


def _describe(table: Table, reader: ColumnReader) -> list[str]:
    notes = []
    if table.label_name is not None:
        classes = listed(sorted_names(table.classes), 8) or "no class is known yet"
        notes.append(f"Label: {table.label_name} ({classes})")
        texts = zip(reader.texts[table.label_name], table.label.blank, strict=True)
        for word in dict.fromkeys(text for text, blank in texts if blank):
            if word.casefold() in ("na", "none", "null", "-") and is_unknown(word):
                notes.append(f"The label {word} means unknown (else --classes {shlex.quote(word)})")
    if table.id_name is not None:
        notes.append(f"Rows are named by {table.id_name}")
    for kind, noun in ((NumberColumn, "number column"), (CategoryColumn, "category column")):
        if names := [column.name for column in table.features if isinstance(column, kind)]:
            notes.append(f"{counted(len(names), noun)}: {listed(names, 6)}")
    for column in table.columns:
        if (
            isinstance(column, CategoryColumn)
            and column.name != table.label_name
            and len(column.categories) == 1
            and column.blank.any()
        ):
            notes.append(f"{column.name} has one category, so its blanks are not asked about")
    aside: dict[str, list[str]] = {}
    for column in table.columns:
        if isinstance(column, TextColumn):
            aside.setdefault(column.reason, []).append(column.name)
    return notes + [
        f"Kept from the models ({why}): {listed(names)}" for why, names in aside.items()
    ]
