"""A curve in one line of text."""

from collections.abc import Sequence

# Without the full block, a curve stays apart from one on the line above.
_BLOCKS = "▁▂▃▄▅▆▇"


def sparkline(values: Sequence[float], width: int, top: float | None = None) -> str:
    """`values` from 0 to `top` (by default their largest), in at most `width` columns.

    A longer series is sampled evenly, and keeps its first and last values.
    """
    if not len(values) or width < 1:
        return ""
    top = max(values) if top is None else top
    columns = min(width, len(values))
    stride = (len(values) - 1) / max(1, columns - 1)
    shown = (values[-1 - round(back * stride)] for back in reversed(range(columns)))
    shares = (min(1.0, max(0.0, value / top)) if top > 0 else 0.0 for value in shown)
    return "".join(_BLOCKS[round(share * (len(_BLOCKS) - 1))] for share in shares)
