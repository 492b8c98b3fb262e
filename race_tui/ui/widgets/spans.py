"""Text in theme colours. It is never read as markup, so users' text is safe in a span."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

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
