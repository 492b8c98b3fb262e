"""Long names cut to a width, so that they can still be told apart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix

from race_tui.support.text_table import fit, width_of

_LAST_WORD = re.compile(r"[^\W_]*\Z")


@lru_cache(maxsize=32)
def short_names(names: tuple[str, ...], width: int) -> tuple[str, ...]:
    """Each name in at most `width` columns. Those that start alike lose their common start.

    short_names(("llama-3-instruct-8b", "llama-3-instruct-70b"), 10)  # "lla…8b", "lla…70b"
    """
    short = _without_common_starts(names, width, kept=width // 3)
    for group in _alike(short):
        for number, at in enumerate(group, start=1):
            short[at] = f"{_cut(short[at], width - len(str(number)) - 1)}#{number}"
    return tuple(short)


@lru_cache(maxsize=32)
def widest(names: tuple[str, ...]) -> int:
    return max(map(width_of, names))


def fit_end(text: str, width: int) -> str:
    """Like `fit`, but it keeps the end, which is where ids differ."""
    return fit(text[::-1], width)[::-1] if width_of(text) > width else fit(text, width)


def _without_common_starts(names: Sequence[str], width: int, kept: int) -> list[str]:
    short = [_cut(name, width) for name in names]
    for group in _alike(short):
        shared = commonprefix([names[at] for at in group])  # noqa: RUF071
        whole_words = _LAST_WORD.sub("", shared)
        # A word is kept whole where what differs still comes into view.
        is_near = whole_words and len(shared) - len(whole_words) < width - kept - 2
        start = len(whole_words if is_near else shared)
        stub = _cut(shared, kept + 1).removesuffix("…") + "…" if kept else "…"
        room = width - width_of(stub)
        if start and room > 1:
            rests = _without_common_starts([names[at][start:] for at in group], room, kept=0)
            for at, rest in zip(group, rests, strict=True):
                short[at] = stub + rest.removeprefix("…")
    return short


def _alike(names: Sequence[str]) -> list[list[int]]:
    """The positions of each name that occurs more than once."""
    groups = defaultdict(list)
    for at, name in enumerate(names):
        groups[name].append(at)
    return [group for group in groups.values() if len(group) > 1]


def _cut(name: str, width: int) -> str:
    return fit(name, width).rstrip()
