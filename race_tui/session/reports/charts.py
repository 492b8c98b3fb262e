"""The curves of saved sessions."""

from collections.abc import Sequence

from race_tui.session.session import Session
from race_tui.support.charts import Chart, Curve


def session_charts(sessions: Sequence[Session]) -> list[Chart]:
    undominated, regret = [], []
    for session in sessions:
        name, course = (
            f"{session.path.stem} ({session.race.settings.strategy})",
            session.race.course,
        )
        steps = range(len(course))
        undominated.append(Curve(name, steps, [milestone.undominated for milestone in course]))
        regret.append(Curve(name, steps, [milestone.regret for milestone in course]))
    return [
        Chart(title, "questions", unit, curves, (0, max(1, *(max(curve.y) for curve in curves))))
        for title, unit, curves in (
            ("Undominated", "models", undominated),
            ("Lowest regret", "errors", regret),
        )
    ]
