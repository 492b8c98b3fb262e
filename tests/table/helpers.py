from race_tui.table.read import ReadOptions, read_table
from race_tui.table.table import NumberColumn, TextColumn


def saved(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, **options):
    return read_table(saved(folder, content), ReadOptions(**options)).table


def cells(column):
    if isinstance(column, TextColumn):
        return list(column.texts)
    if isinstance(column, NumberColumn):
        return list(zip(column.low.tolist(), column.high.tolist(), strict=True))
    return [set(column.cell(row).names) for row in range(len(column.blank))]


def contents(table):
    columns = [(column.name, type(column), cells(column)) for column in table.columns]
    return table.row_ids, table.label_name, columns
