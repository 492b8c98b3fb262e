"""The options of every command that reads a table."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from race_tui.table.options import ReadOptions


def _option(name: str, metavar: str | None, help_text: str) -> Any:
    return typer.Option(
        name, metavar=metavar, help=help_text, rich_help_panel="Table", show_default=False
    )


Label = Annotated[
    str | None,
    _option("--label", "COLUMN", "The column to predict. Default: label or class, else the last."),
]
Id = Annotated[
    str | None,
    _option("--id", "COLUMN", "The column that names the rows. Default: id, else 1, 2, ..."),
]
Ignore = Annotated[
    list[str] | None,
    _option("--ignore", "COLUMN", "Show this column, but keep it from the models. Repeatable."),
]
Missing = Annotated[
    list[str] | None,
    _option("--missing", "TEXT", "One more way to write unknown, such as -9. Repeatable."),
]
Limits = Annotated[
    list[str] | None,
    _option(
        "--limits",
        "COLUMN=LOW:HIGH",
        "What a column's values can be. A side may be empty; * is every number column. Repeatable.",
    ),
]
Sheet = Annotated[
    str | None, _option("--sheet", "NAME", "The sheet of a workbook. Default: the first.")
]
Classes = Annotated[
    list[str] | None,
    _option("--classes", "A,B", "Classes that no row shows, or that are called NA or None."),
]
Category = Annotated[
    list[str] | None,
    _option("--category", "COLUMN", "Read this column as categories. Repeatable."),
]
Number = Annotated[
    list[str] | None, _option("--number", "COLUMN", "Read this column as numbers. Repeatable.")
]
Header = Annotated[
    bool | None,
    _option("--header/--no-header", None, "Whether the first row names the columns."),
]


def read_options(params: Mapping[str, Any]) -> "ReadOptions":
    """The options in a command's `ctx.params`. A command may lack any of them."""
    from race_tui.table.notation.names import is_braced, split_names
    from race_tui.table.options import ReadOptions

    def repeated(name: str) -> tuple[str, ...]:
        return tuple(params.get(name) or ())

    sets = (text if is_braced(text) else f"{{{text}}}" for text in repeated("classes"))
    return ReadOptions(
        label=params.get("label"),
        id=params.get("id_column"),
        ignore=repeated("ignore"),
        missing=repeated("missing"),
        limits=repeated("limits"),
        sheet=params.get("sheet"),
        classes=tuple(name for text in sets for name in split_names(text)),
        categories=repeated("category"),
        numbers=repeated("number"),
        header=params.get("header"),
    )
