"""Text in theme colours. It is never read as markup, so users' text is safe in a span."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size
from textual.content import Content

from race_tui.support.text import printable

Tone = Literal["plain", "strong", "muted", "accent", "good", "warning", "bad"]

TONE_STYLES: dict[Tone, str] = {
    "plain": "$foreground",
    "strong": "bold $foreground",
    "muted": "$foreground 65%",
    "accent": "bold $text-primary",
    "good": "$text-success",
    "warning": "$text-warning",
    "bad": "$text-error",
}


class Span(NamedTuple):
    """Colour is lost under NO_COLOR, so a state needs a glyph or a word as well as a tone."""

    text: str
    tone: Tone = "plain"


Line = Sequence[Span]


def content(*lines: Line) -> Content:
    """Lines for `Static.update` or a border title. A `Static` wraps them to its width."""
    return Content("\n").join(
        Content.assemble(*((printable(text), TONE_STYLES[tone]) for text, tone in line))
        for line in lines
    )


def width_of(text: str) -> int:
    """The terminal columns that `text` takes."""
    return cell_len(printable(text))


def first_fitting(width: int, *texts: str) -> str:
    """The first of several wordings that fits, or else the last."""
    return next((text for text in texts if width_of(text) <= width), texts[-1])


def fit(text: str, width: int, *, right: bool = False) -> str:
    """`text` in exactly `width` columns: padded, or cut with an ellipsis."""
    text = printable(text)
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare
