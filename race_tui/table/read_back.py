"""What a written table cannot say about itself."""

from race_tui.support.errors import InputError
from race_tui.table.formats.delimited import Record
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import column_types as kinds
from race_tui.table.infer.columns import default_label
from race_tui.table.infer.header import find_layout
from race_tui.table.infer.values import ColumnReader
from race_tui.table.options import ReadOptions
from race_tui.table.table import NumberColumn, Table, TextColumn
from race_tui.table.write import table_texts


def read_back_options(table: Table) -> ReadOptions:
    """The options with which the file from `write_table` reads back as `table`. Often none."""
    texts = table_texts(table)
    header = list(texts)
    rows = list(zip(*texts.values(), strict=True))
    id_name = header[0] if len(header) > len(table.columns) else None
    plain_id = kinds.default_id([name for name in header if name != table.label_name])
    paired = {end for ends in kinds.end_pairs(header).values() for end in ends}
    ignore: list[str] = []
    categories: list[str] = []
    numbers: list[str] = []
    for column in table.columns:
        if column.name == table.label_name:
            continue
        kind = kinds.infer_kind(column.name, texts[column.name], frozenset())
        is_mistaken = column.name == plain_id and id_name is None
        if isinstance(column, TextColumn):
            if is_mistaken or kind in (kinds.NUMBER, kinds.CATEGORY):
                ignore.append(column.name)
        elif isinstance(column, NumberColumn):
            if is_mistaken or kind != kinds.NUMBER or column.name in paired:
                numbers.append(column.name)
        elif is_mistaken or kind != kinds.CATEGORY:
            categories.append(column.name)
    label, classes = table.label_name, []
    if label is not None:
        shown = table.label.possible[~table.label.blank].sum(axis=0)
        classes = [name for name, seen in zip(table.classes, shown, strict=True) if not seen]
        free = [name for name in header if name not in (id_name, *ignore, *numbers)]
        if label != kinds.default_id(header) and _guessed_label(header, rows, free) == label:
            label = None
    return ReadOptions(
        label=label,
        id=None if id_name == plain_id else id_name,
        ignore=tuple(ignore),
        classes=tuple(classes),
        categories=tuple(categories),
        numbers=tuple(numbers),
        header=None if _shows_header(header, rows) else True,
        labelled=table.label_name is not None,
    )


def _guessed_label(header: list[str], rows: list[tuple[str, ...]], free: list[str]) -> str | None:
    try:
        return default_label(free, ColumnReader(Grid("", tuple(header), rows), ()))
    except InputError:
        return None


def _shows_header(header: list[str], rows: list[tuple[str, ...]]) -> bool:
    records = [Record(line, list(cells)) for line, cells in enumerate([header, *rows])]
    try:
        return find_layout(records, None, "").header == header
    except InputError:
        return False
