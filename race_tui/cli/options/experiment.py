"""The options that both experiment commands take."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from race_tui.cli.output import progress_bar, tell
from race_tui.options.declaring import Options, option
from race_tui.options.parsers import whole

if TYPE_CHECKING:
    from race_tui.experiments.runner import Runner
    from race_tui.support.charts import Chart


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
