"""The options of every command that reads a table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from race_tui.cli.options.groups import Help, OptionGroup

if TYPE_CHECKING:
    from race_tui.table.options import ReadOptions


@dataclass(frozen=True)
class TableOptions(OptionGroup):
    """The fields of `ReadOptions`, under the same names."""

    heading = "Reading the table"

    label: Annotated[
        str | None, Help("COLUMN", "The column to predict. Default: label or class, else the last.")
    ] = None
    id: Annotated[
        str | None, Help("COLUMN", "The column that names the rows. Default: id, else 1, 2, ...")
    ] = None
    ignore: Annotated[
        list[str] | None, Help("COLUMN", "Keep this column from the models. Repeatable.")
    ] = None
    missing: Annotated[
        list[str] | None, Help("TEXT", "One more way to write unknown, such as -9. Repeatable.")
    ] = None
    limits: Annotated[
        list[str] | None,
        Help(
            "COLUMN=LOW:HIGH",
            "What a column's values can be. A side may be empty; * is every column. Repeatable.",
        ),
    ] = None
    classes: Annotated[
        list[str] | None, Help("A,B", "Classes that no row shows, or that are called NA or None.")
    ] = None
    categories: Annotated[
        list[str] | None, Help("COLUMN", "Read this column as categories. Repeatable.")
    ] = None
    numbers: Annotated[
        list[str] | None, Help("COLUMN", "Read this column as numbers. Repeatable.")
    ] = None
    means: Annotated[
        list[str] | None,
        Help("[COLUMN:]TEXT=NOTATION", "What a word stands for, as in 'lead:ND=<0.5'. Repeatable."),
    ] = None
    qualifiers: Annotated[
        list[str] | None,
        Help("COLUMN=FLAGS", "The column FLAGS marks the bounds in COLUMN. Repeatable."),
    ] = None
    unlabelled: Annotated[bool | None, Help(None, "The table has no label column yet.")] = None
    decimal: Annotated[str | None, Help("MARK", "The decimal mark: . or ,")] = None
    delimiter: Annotated[
        list[str] | None, Help("[FILE:]CHAR", "What separates the cells, such as ; or tab.")
    ] = None
    encoding: Annotated[
        list[str] | None, Help("[FILE:]NAME", "The text encoding, such as cp1252.")
    ] = None
    sheet: Annotated[
        list[str] | None, Help("[FILE:]NAME", "A workbook's sheet. Default: the first.")
    ] = None
    header: Annotated[
        bool | None, Help(None, "Whether the first row names the columns.", negatable=True)
    ] = None
    skip_rows: Annotated[
        list[str] | None, Help("[FILE:]N,N", "Lines of the file that are no part of the table.")
    ] = None
    keep_rows: Annotated[
        list[str] | None,
        Help("[FILE:]N,N", "Lines that are data, though they look like notes or totals."),
    ] = None

    def read_options(self) -> "ReadOptions":
        from race_tui.table.options import ReadOptions

        options = ReadOptions()
        for name, given in self.given().items():
            for text in given if isinstance(given, tuple) else [given]:
                options = options.with_text(name, text)
        return options
