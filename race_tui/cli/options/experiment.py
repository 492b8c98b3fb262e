"""The options that both experiment commands take."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.groups import Help, OptionGroup
from race_tui.cli.output import progress_bar, tell

if TYPE_CHECKING:
    from race_tui.experiments.runner import Runner

Repeats = Annotated[
    int, typer.Option("--repeats", min=1, metavar="N", help="How many times to repeat each trial.")
]
Seed = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same figures.")
]


@dataclass(frozen=True)
class RunOptions(OptionGroup):
    """Where an experiment runs, and the files that it writes."""

    heading = "Running"

    jobs: Annotated[
        int | None, Help("N", "Worker processes. Default: one per core.", minimum=1)
    ] = None
    scheduler: Annotated[
        str | None,
        Help("ADDRESS", "Run on this Dask cluster, which receives your data."),
    ] = None
    csv: Annotated[Path | None, Help("FILE", "Also write the figures to a new CSV file.")] = None
    plot: Annotated[
        Path | None,
        Help("FILE", "Also draw the curves as .png, .svg or .pdf. Needs the plot extra."),
    ] = None

    def check_files(self) -> None:
        from race_tui.support.charts import check_picture
        from race_tui.support.files import require_new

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
