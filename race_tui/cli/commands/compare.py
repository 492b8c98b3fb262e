"""`race-tui compare`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from race_tui.cli.options.arguments import file_option, session_argument
from race_tui.cli.options.output import JsonOption
from race_tui.cli.output import has_terminal, print_json, say, tell
from race_tui.cli.showing import opened

_WHAT_NEXT = "Next: race-tui replay either session. For a picture, add --plot curves.png."


def compare(
    first: Annotated[Path, session_argument("FIRST")],
    second: Annotated[Path, session_argument("SECOND")],
    output: JsonOption,
    plot: Annotated[Path | None, file_option("--plot", "Also draw a .png, .svg or .pdf.")] = None,
) -> None:
    """Set two sessions side by side, their curves overlaid.

    Example: race-tui compare regret.jsonl racing.jsonl
    """
    if has_terminal() and plot is None and not output.json:
        from race_tui.ui.app import show
        from race_tui.ui.sessions.comparison import comparison_screen

        show(partial(comparison_screen, first, second))
        say(_WHAT_NEXT)
        return
    from race_tui.session.history import history
    from race_tui.session.reports.charts import session_charts
    from race_tui.session.reports.document import state_document
    from race_tui.session.reports.text import outcome_text
    from race_tui.support.charts import chart_text, check_picture, save_charts

    if plot is not None:
        check_picture(plot)
    sessions = [opened(first), opened(second)]
    charts = session_charts(sessions)
    if plot is not None:
        save_charts(charts, plot)
        tell(f"Drew the curves in {plot}")
    if output.json:
        states = [
            state_document(each, each, output.top, output.pairs, history(each)) for each in sessions
        ]
        print_json({"sessions": states})
    else:
        outcomes = (f"{each.path}\n{outcome_text(each, each.snapshot())}" for each in sessions)
        say("\n\n".join([*outcomes, *map(chart_text, charts)]))
        tell(_WHAT_NEXT)
