"""`race-tui export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from race_tui.cli.options.arguments import RETRAIN, OutputOptions, SessionFile
from race_tui.cli.options.groups import Takes, flag
from race_tui.cli.output import progress_bar, tell
from race_tui.cli.sessions import opened
from race_tui.options.parsers import whole
from race_tui.session.flags import as_command, as_flag
from race_tui.support.errors import InputError
from race_tui.support.text import counted

if TYPE_CHECKING:
    from race_tui.session.session import Session

File = Path | None


def export(
    *,
    path: SessionFile,
    report: File = flag(None, "FILE", "A report, as .html or .md.", Path),
    with_cells: bool = flag(False, None, "Put the row ids and answers in the report."),
    model: File = flag(None, "FILE", "The winner or, until then, the leader.", Path),
    retrain: bool = RETRAIN,
    questions: File = flag(None, "FILE", "A sheet of the next questions, as .csv or .xlsx.", Path),
    parts: int | None = flag(None, "N", "Deal the questions to N sheets.", whole()),
    table: File = flag(None, "FILE", "The table with the answers filled in.", Path),
    history: File = flag(None, "FILE", "A table with a line for each answer.", Path),
    plot: File = flag(None, "FILE", "The curves, as .png, .svg or .pdf.", Path),
    output: Annotated[OutputOptions, Takes(only=("top",))],
) -> None:
    """Write results to new files.

    Example: race-tui export wells.jsonl --report report.html --table filled.csv
    """
    from race_tui.session.sheets.writing import sheet_paths

    if with_cells and report is None:
        raise InputError("--with-cells needs --report")
    if retrain and model is None:
        raise InputError("--retrain needs --model")
    if parts is not None and questions is None:
        raise InputError("--parts needs --questions")
    sheets = [] if questions is None else sheet_paths(questions, parts)
    _check_files(report, model, plot, sheets, tables=[table, history])
    needs_bounds = any((report, questions, history, plot))
    session = opened(path, lazy=not needs_bounds)
    if model is not None:
        _export_model(session, model, retrain)
    if questions is not None:
        _export_questions(session, questions, output.top, parts, sheets)
    if table is not None:
        _export_table(session, table)
    if history is not None:
        from race_tui.session.history import write_history

        write_history(session, history)
        tell(f"Wrote {counted(session.step, 'answer')} to {history}")
    if plot is not None:
        from race_tui.session.reports.charts import session_charts
        from race_tui.support.charts import save_charts

        save_charts(session_charts([session]), plot)
        tell(f"Drew the curves in {plot}")
    if report is not None:
        from race_tui.session.reports.report import write_report

        with progress_bar("Writing the report"):
            write_report(session, report, with_cells=with_cells)
        holds = "row ids and answers" if with_cells else "no row of the table"
        tell(f"Wrote the report to {report}. It holds {holds}.")


def _check_files(
    report: File, model: File, plot: File, sheets: list[Path], tables: list[File]
) -> None:
    """Refuse any bad name before the first file is written."""
    from race_tui.support.charts import check_picture
    from race_tui.support.files import REPORT_ENDINGS, require_new
    from race_tui.table.write import separator_for

    targets = [target for target in (report, model, plot, *sheets, *tables) if target is not None]
    if not targets:
        raise InputError(
            "say what to export: --report, --model, --questions, --table, --history or --plot"
        )
    if len({target.resolve() for target in targets}) < len(targets):
        raise InputError("each export needs a file of its own")
    for target in targets:
        require_new(target, REPORT_ENDINGS if target == report else ("",))
    for target in filter(None, tables):
        separator_for(target)
    if plot is not None:
        check_picture(plot)


def _export_model(session: "Session", path: Path, retrain: bool) -> None:
    from race_tui.models.importing.saving import export_model
    from race_tui.session.predicting import chosen_model

    with progress_bar("Preparing the model"):
        chosen, why = chosen_model(session, retrain)
    export_model(chosen, 0, path)
    tell(f"{why}\nWrote {chosen.names[0]} to {path}.")
    if path.suffix.lower() == ".json":
        tell(f"To apply it to new rows:\n  {as_command('predict', str(path))} new.csv")


def _export_questions(
    session: "Session", path: Path, top: int, parts: int | None, sheets: list[Path]
) -> None:
    from race_tui.session.sheets.writing import write_questions
    from race_tui.session.storage.paths import argument_for

    if session.settings.confidence is None:
        count = write_questions(session, path, top, parts)
    else:  # The sheet's rows are drawn at random, and the draws must be saved.
        with opened(session.path, write=True) as drawing:
            count = write_questions(drawing, path, top, parts)
    back = f"race-tui answer {argument_for(session.path)} {as_flag('file', str(sheets[0]))}"
    then = f"Fill in its answer column, then run:\n  {back}"
    if len(sheets) > 1:
        then = f"Have each filled in from the top. As one comes back, run:\n  {back} --by NAME"
    if not count:
        then = "The race has ended, so there is nothing to ask."
    tell(f"Wrote {counted(count, 'question')} to {', '.join(map(str, sheets))}. {then}")


def _export_table(session: "Session", path: Path) -> None:
    from race_tui.table.write import write_table

    with progress_bar("Writing the table"):
        table = session.table
        options = write_table(path, table).as_texts()
    tell(f"Wrote the table to {path}. To read it: {as_command('check', str(path), options)}")
    if session.step and table.label.open.any():
        tell("A race chose these answers: they are no random sample. To race on, use --reuse.")
