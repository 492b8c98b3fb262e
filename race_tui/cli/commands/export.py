"""`race-tui export`."""

import shlex
from pathlib import Path
from typing import Annotated

from race_tui.cli.options.arguments import Retrain, SessionFile, file_option
from race_tui.cli.options.groups import Only
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.output import tell
from race_tui.cli.showing import chosen_model, opened
from race_tui.session.flags import as_command
from race_tui.support.errors import InputError


def export(
    path: SessionFile,
    output: Annotated[OutputOptions, Only("top")],
    questions: Annotated[
        Path | None, file_option("--questions", "A sheet of the next questions.")
    ] = None,
    filled: Annotated[
        Path | None, file_option("--table", "The table with the answers filled in.")
    ] = None,
    model: Annotated[
        Path | None, file_option("--model", "The winner: weights, or a tree's rules.")
    ] = None,
    history: Annotated[Path | None, file_option("--history", "One line per answer.")] = None,
    plot: Annotated[
        Path | None, file_option("--plot", "The curves, as .png, .svg or .pdf.")
    ] = None,
    retrain: Retrain = False,
) -> None:
    """Write results to new files.

    Example: race-tui export wells.jsonl --questions sheet.csv --top 10
    """
    from race_tui.session.history import write_history
    from race_tui.session.reports.charts import session_charts
    from race_tui.session.sheets import write_questions
    from race_tui.session.storage.naming import argument_for
    from race_tui.support.charts import check_picture, save_charts
    from race_tui.support.files import require_new
    from race_tui.support.text import counted
    from race_tui.table.read_back import read_back_options
    from race_tui.table.write import separator_for, write_table

    targets = [target for target in (questions, filled, model, history, plot) if target is not None]
    if not targets:
        raise InputError("say what to export: --questions, --table, --model, --history or --plot")
    if len({target.resolve() for target in targets}) < len(targets):
        raise InputError("each export needs a file of its own")
    for target in targets:
        require_new(target, endings=("",))
    for target in filter(None, (questions, filled, history)):
        separator_for(target)
    if plot is not None:
        check_picture(plot)
    session, name = opened(path), argument_for(path)
    if model is not None:
        chosen = chosen_model(session, retrain)
        chosen.export(0, model)
        tell(f"Wrote {chosen.names[0]} to {model}. To apply it to new rows:")
        tell(f"  race-tui predict {name} new.csv{' --retrain' if retrain else ''}")
    if questions is not None:
        count = write_questions(session, questions, output.top)
        back = f"race-tui answer {name} --file {shlex.quote(str(questions))}"
        then = f"Fill in its answer column, then run:\n  {back}"
        if not count:
            then = f"The race is {session.race.status}, so there is nothing to ask."
        tell(f"Wrote {counted(count, 'question')} to {questions}. {then}")
    if filled is not None:
        write_table(filled, session.race.table)
        options = read_back_options(session.race.table).as_texts()
        tell(f"Wrote the table. To read it: {as_command('check', str(filled), options)}")
    if history is not None:
        write_history(session, history)
        tell(f"Wrote {counted(session.race.step, 'answer')} to {history}")
    if plot is not None:
        save_charts(session_charts([session]), plot)
        tell(f"Drew the curves in {plot}")
