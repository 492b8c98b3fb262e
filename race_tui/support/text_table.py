"""Rows of text as aligned columns."""

from collections.abc import Container, Iterable, Sequence

from rich.cells import cell_len

from race_tui.support.text import printable


def columns_text(
    header: Sequence[str], rows: Iterable[Sequence[str]], *, left: Container[int] = (0,)
) -> str:
    """A plain-text table. The columns numbered in `left` align left, and the others right."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(cell: str, column: int) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return cell + padding if column in left else padding + cell

    return "\n".join(
        "  ".join(padded(cell, column) for column, cell in enumerate(line)).rstrip()
        for line in lines
    )
