"""Pieces of messages, and users' text made safe for a terminal."""

import re
from collections.abc import Iterable

# Control characters, line separators and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line of `text` that cannot move the cursor or recolour the screen."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def quoted(text: str) -> str:
    """`text` in quotes, cut short if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Iterable[str], most: int = 12) -> str:
    """The first few names with commas between, as in `a, b and 3 more`."""
    shown = [name if len(name) <= 40 else name[:37] + "..." for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
