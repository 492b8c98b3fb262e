"""Names and figures as the text output and the screen both write them."""

import re
from collections.abc import Sequence

from race_tui.skeptic.learning.forecast import Scores


def short_labels(names: Sequence[str]) -> list[str]:
    """The names less a prefix that they share, such as `label:`."""
    found = re.match(r"[^:_.]*[:_.]", names[0])
    if found and all(name.startswith(found[0]) for name in names):
        short = [name[found.end() :].strip() for name in names]
        if all(name and not name.isdecimal() for name in short):
            return short
    return list(names)


def interval_text(low: float, high: float, digits: int, *, is_certain: bool = False) -> str:
    """Bounds on a probability. Only a certain one is rounded to a single point at 0 or 1."""
    if not is_certain:
        step = 10.0**-digits
        low, high = min(low, 1 - step), max(high, step)
    return f"{low:.{digits}f}–{high:.{digits}f}"


def places_text(first: int | str, last: int | str) -> str:
    """The places that a label may take in a ranking."""
    return f"#{first}" if first == last else f"#{first}–{last}"


def validation_text(scores: Scores) -> str:
    if not scores.answered:
        return "Cross-validated error: unknown, as no training label was answered"
    return (
        f"Cross-validated error: {scores.pooled_error:.1%} of {scores.answered:,} answered "
        f"labels ({scores.answered / scores.known:.0%} were answered)"
    )
