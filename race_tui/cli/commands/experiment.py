"""`race-tui experiment`."""

from typing import Annotated

import typer

from race_tui.cli.options import experiment as shared
from race_tui.cli.options import race, table
from race_tui.cli.output import print_json, progress_bar, say, tell


def experiment(
    ctx: typer.Context,
    data: Annotated[list[str], typer.Argument(metavar="DATA", help="Precise tables.")],
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            metavar="NAME[:DOMINANCE]",
            help="A strategy to compare, such as regret or racing:published. Repeatable. "
            "Default: all that apply.",
        ),
    ] = None,
    dominance: race.Dominance = None,
    within: race.Within = None,
    blur: race.Blur = None,
    alpha: race.Alpha = None,
    train_share: race.TrainShare = None,
    shape: race.Shape = None,
    family: race.Family = None,
    pool_size: race.PoolSize = None,
    depth: race.Depth = None,
    repeats: shared.Repeats = 10,
    seed: shared.Seed = 0,
    label: table.Label = None,
    id_column: table.Id = None,
    ignore: table.Ignore = None,
    sheet: table.Sheet = None,
    category: table.Category = None,
    number: table.Number = None,
    header: table.Header = None,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    csv: shared.Csv = None,
    plot: shared.Plot = None,
    as_json: race.Json = False,
) -> None:
    """Compare strategies over repeated simulations.

    Every strategy meets the same problems. An interrupted run goes on where it stopped.

    Example: race-tui experiment breast-cancer --blur labels --repeats 5
    """
    from race_tui.experiments.race import report as race_report
    from race_tui.experiments.race.protocol import RaceProtocol, run_protocol
    from race_tui.experiments.runner import Runner
    from race_tui.support.charts import chart_text, check_picture, save_charts
    from race_tui.support.files import require_new
    from race_tui.table.read import read_table
    from race_tui.table.write import write_grid

    if csv is not None:
        require_new(csv)
    if plot is not None:
        check_picture(plot)
    protocol = RaceProtocol(
        race.recipe_of(ctx.params),
        race.blurring_of(ctx.params),
        tuple(name.strip() for text in strategy or () for name in text.split(",")),
        dominance or "exact",
        within or 0,
        repeats,
    )
    readings = [read_table(source, table.read_options(ctx.params)) for source in data]
    try:
        with progress_bar() as progress:
            results = run_protocol(protocol, readings, Runner(jobs, scheduler, progress))
    except KeyboardInterrupt:
        tell("Stopped. The finished races are kept; the same command goes on from there.")
        raise
    charts = race_report.charts(results)
    if as_json:
        print_json(race_report.document(results))
    else:
        say("\n\n".join([*map(chart_text, charts), race_report.text(protocol, results)]))
    if csv is not None:
        write_grid(csv, *race_report.grid(results))
        tell(f"Wrote every step of every race to {csv}")
    if plot is not None:
        save_charts(charts, plot)
        tell(f"Drew the curves in {plot}")
    if csv is None and plot is None:
        tell(
            "To keep these figures, run it again with --csv FILE or --plot FILE: it will be quick."
        )
