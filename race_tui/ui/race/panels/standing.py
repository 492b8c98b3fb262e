"""The undominated counter, the verdict in a sentence, and how far there is to go."""

import math
from datetime import datetime
from itertools import pairwise
from statistics import median

from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import numerals, words
from race_tui.race.verdict.status import Status
from race_tui.support.text import counted
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.spans import Span
from race_tui.ui.widgets.text_lines import TextLines

_LEAST_GAPS = 3


def show_standing(panel: TextLines, frame: Frame) -> None:
    """The counter is the panel's title, and the forecast its lower edge."""
    snapshot = frame.snapshot
    still_in = len(snapshot.standing.undominated)
    panel.border_title = f"Undominated: {still_in:,} of {len(snapshot.pool):,}"
    panel.border_subtitle = "" if frame.has_ended else f"{_left(snapshot)} left{_time(frame)}"
    panel.show(lambda width: [[Span(words.brief(frame.verdict))]])


def _left(snapshot: Snapshot) -> str:
    """The forecast range of answers until the first ending."""
    left, most = snapshot.questions_left, snapshot.budget_left or math.inf
    if snapshot.status is Status.MEASURING:
        return numerals.about(snapshot.answers_left)
    ends = zip(left.proof_range, left.confidence_range or left.proof_range, strict=True)
    low, high = (int(min(*end, most)) for end in ends)
    return counted(low, "answer") if low == most else numerals.between(low, high)


def _time(frame: Frame) -> str:
    """How long the forecast answers would take at the person's recent pace."""
    times = [datetime.fromisoformat(step.time) for step in frame.recent if step.by == "keyboard"]
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    if len(gaps) < _LEAST_GAPS:
        return ""
    # The median leaves their breaks out.
    minutes = frame.snapshot.answers_left * median(gaps) / 60
    return f", {max(1, minutes):.0f} min" if minutes < 90 else f", {minutes / 60:,.0f} h"
