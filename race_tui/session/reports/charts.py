"""What is drawn of sessions: their curves, and the HTML report's bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from race_tui.race.snapshot import Snapshot
from race_tui.session.reports.listings import best_first
from race_tui.session.session import Session
from race_tui.support.charts import Chart, Curve

_MOST_IN_FOCUS = 12


def session_charts(sessions: Sequence[Session]) -> list[Chart]:
    undominated, regret = [], []
    for session in sessions:
        course, unit = session.course, float(session.loss.unit)
        name, steps = f"{session.path.stem} ({session.settings.strategy})", range(len(course))
        undominated.append(Curve(name, steps, [each.undominated for each in course]))
        regret.append(Curve(name, steps, [each.regret * unit for each in course]))
    nouns = dict.fromkeys(each.loss.noun(each.scope.scoring) for each in sessions)
    return [
        Chart(title, "questions", unit, curves, (0, max(max(curve.y) for curve in curves) or 1))
        for title, unit, curves in (
            ("Undominated", "models", undominated),
            ("Lowest regret", " or ".join(nouns), regret),
        )
    ]


def model_bars(snapshot: Snapshot) -> dict[str, Any]:
    """Each model's score, best first, in percent along one axis. The template makes the SVG."""
    scores, is_in, order = (
        snapshot.scoring.scores,
        snapshot.standing.is_undominated,
        best_first(snapshot),
    )
    # Early on, the certain ranges are so wide that the likely ones would shrink to dots.
    shown = scores.likely[order[:_MOST_IN_FOCUS]]
    room = max(np.ptp(shown) / 4, 0.005)
    low, high = max(shown.min() - room, 0), min(shown.max() + room, np.inf if scores.is_cost else 1)
    marks = {"certain": scores.certain, "likely": scores.likely, "expected": scores.value}
    places = {name: (100 * (at - low) / (high - low)).clip(0, 100) for name, at in marks.items()}
    rows = [
        {
            "role": "leader" if model == snapshot.choice else "in" if is_in[model] else "out",
            "runs_on": (scores.certain[model, 0] < low, scores.certain[model, 1] > high),
            **{name: at[model].round(1).tolist() for name, at in places.items()},
        }
        for model in order
    ]
    return {"low": scores.text(low, 1), "high": scores.text(high, 1), "rows": rows}
