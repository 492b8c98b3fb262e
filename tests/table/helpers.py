import pytest

from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError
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


def refusal(folder, content, **options):
    """The error that reading raises."""
    with pytest.raises(InputError) as raised:
        read(folder, content, **options)
    return raised.value


def refusal_text(folder, content, **options):
    """The refusal as a command prints it, on one line."""
    return " ".join(refusal(folder, content, **options).text(as_flag).split())


def fixed(folder, content, fix, **options):
    """The table, read with a fix that its refusal offered."""
    assert fix in [(each.field, each.value) for each in refusal(folder, content, **options).fixes]
    return read_table(saved(folder, content), ReadOptions(**options).with_text(*fix)).table


def one_column(*texts, name="x"):
    return f"{name}\tlabel\n" + "".join(
        f"{text}\t{'ab'[at % 2]}\n" for at, text in enumerate(texts)
    )
