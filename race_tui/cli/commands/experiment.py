"""`race-tui experiment`, with the options that the skeptic's experiment takes too."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.arguments import JsonOption
from race_tui.cli.options.groups import Takes, flag
from race_tui.cli.output import print_json, progress_bar, say, tell
from race_tui.options.declaring import Given, Options, option
from race_tui.options.groups import OF_A_SIMULATION
from race_tui.options.parsers import whole

if TYPE_CHECKING:
    from race_tui.experiments.runner import Runner
    from race_tui.support.charts import Chart

_NOT_OF_EXPERIMENTS = ("costs", "strategy", "limits", "save", "reuse")


@dataclass(frozen=True)
class RunOptions(Options):
    """Where an experiment runs, and the files that it writes."""

    heading = "Running"

    jobs: int | None = option(
        None, "Jobs", "N", "Worker processes. Default: one per core.", whole(1)
    )
    scheduler: str | None = option(
        None, "Cluster", "ADDRESS", "Run on this Dask cluster, which receives your data."
    )
    csv: Path | None = option(None, "CSV", "FILE", "Also write a table.", Path)
    plot: Path | None = option(
        None, "Plot", "FILE", "Also draw the curves as .png, .svg or .pdf.", Path
    )

    def __post_init__(self) -> None:
        """Refuse the files' names before the long work."""
        from race_tui.support.charts import check_picture
        from race_tui.support.files import require_new

        super().__post_init__()
        if self.csv is not None:
            require_new(self.csv)
        if self.plot is not None:
            check_picture(self.plot)

    @contextmanager
    def runner(self) -> Iterator["Runner"]:
        """A runner with a progress bar, which says how to go on after Ctrl+C."""
        from race_tui.experiments.runner import Runner

        try:
            with progress_bar() as progress:
                yield Runner(self.jobs, self.scheduler, progress)
        except KeyboardInterrupt:
            tell("Stopped. Finished work is kept; the same command goes on from there.")
            raise

    def write(
        self, header: Sequence[str], rows: Iterable[Sequence[object]], charts: Sequence["Chart"]
    ) -> None:
        """The table and the picture, if they were asked for."""
        from race_tui.support.charts import save_charts
        from race_tui.table.write import write_grid

        if self.csv:
            write_grid(self.csv, header, rows)
        if self.plot:
            save_charts(charts, self.plot)
        if written := [str(path) for path in (self.csv, self.plot) if path]:
            tell(f"Wrote {' and '.join(written)}.")
        else:
            tell("Next: add --csv FILE or --plot FILE to keep these. Finished work is not redone.")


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
