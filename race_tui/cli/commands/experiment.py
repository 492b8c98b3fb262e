"""`race-tui experiment`."""

from typing import Annotated

import typer

from race_tui.cli.options.arguments import JsonOption
from race_tui.cli.options.experiment import RunOptions
from race_tui.cli.options.groups import Takes, flag
from race_tui.cli.output import print_json, say
from race_tui.options.declaring import Given
from race_tui.options.groups import OF_A_SIMULATION
from race_tui.options.parsers import whole

_NOT_OF_EXPERIMENTS = ("costs", "strategy", "limits", "save", "reuse")


def experiment(
    *,
    data: Annotated[
        list[str], typer.Argument(metavar="DATA", help="Precise tables, or one with --truth.")
    ],
    strategy: tuple[str, ...] = flag(
        (),
        "NAME[:DOMINANCE]",
        "A strategy to compare, such as regret or racing:published. "
        "model-selector=0.44 sets its epsilon. Default: all that apply.",
    ),
    repeats: int = flag(10, "N", "How many times to repeat each trial.", whole(1)),
    rows: int | None = flag(None, "N", "Race on N random rows of the predictions.", whole(2)),
    steps: int | None = flag(None, "N", "Cut each race after N answers.", whole()),
    stop_early: bool = flag(False, None, "Stop at the winner, not at the last cell."),
    given: Annotated[Given, Takes(*OF_A_SIMULATION, without=_NOT_OF_EXPERIMENTS)],
    run: RunOptions,
    output: JsonOption,
) -> None:
    """Compare strategies over repeated simulations.

    Every strategy meets the same problems. An interrupted run goes on where it stopped.

    Example: race-tui experiment breast-cancer --blur labels --repeats 5
    """
    from race_tui.experiments.race import report
    from race_tui.experiments.race.protocol import RaceProtocol, run_protocol
    from race_tui.session.spec import RaceSpec
    from race_tui.support.charts import chart_text

    specs = [RaceSpec.of(source, given, simulated=True) for source in data]
    strategies = tuple(name.strip() for text in strategy for name in text.split(","))
    protocol = RaceProtocol(specs, strategies, repeats, rows, steps, stop_early)
    with run.runner() as runner:
        results = run_protocol(protocol, runner)
    charts = report.charts(results)
    if output.json:
        print_json(report.document(results))
    else:
        say("\n\n".join([*map(chart_text, charts), report.text(protocol, results)]))
    run.write(*report.grid(results), charts)
