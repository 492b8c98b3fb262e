"""From a checked log back to a race."""

from dataclasses import replace
from pathlib import Path

from race_tui.models.boxes import Layout
from race_tui.models.families import pool_from_data
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.session.problem import Problem
from race_tui.session.storage.format import (
    Answered,
    AnyEvent,
    Header,
    Limited,
    Requeued,
    Skipped,
    Undone,
)
from race_tui.session.storage.log import Log, damaged
from race_tui.session.storage.tables import load_cell, load_table
from race_tui.support.progress import Progress

Entry = Answered | Skipped


def in_force(entries: list[Entry], event: AnyEvent) -> None:
    """Bring the answers and skips in force up to date with one more event."""
    if isinstance(event, Answered | Skipped):
        entries.append(event)
    elif isinstance(event, Undone):
        del entries[-1:]
    elif isinstance(event, Requeued):
        cells = set(event.cells)
        entries[:] = [
            e for e in entries if isinstance(e, Answered) or (e.row, e.column) not in cells
        ]


def load(path: Path, log: Log[Header], progress: Progress) -> tuple[Problem, Race, list[Entry]]:
    entries: list[Entry] = []
    settings: Settings = log.header.settings
    for event in log.events:
        in_force(entries, event)
        if isinstance(event, Limited):
            settings = replace(settings, budget=event.budget, within=event.within)
    try:
        problem = _problem(log.header)
        race = Race(problem.table, problem.pool, settings, progress)
    except ValueError as error:
        raise damaged(path, 1, error) from None
    for done, entry in enumerate(entries):
        progress("Going through the answers", done, len(entries))
        try:
            make_again(race, entry)
        except ValueError as error:
            raise damaged(path, log.events.index(entry) + 2, error) from None
    return problem, race, entries


def make_again(race: Race, entry: Entry) -> None:
    if isinstance(entry, Skipped):
        race.skip(entry.row, entry.column)
    else:
        column = race.column(race.locate(entry.row, entry.column)[1])
        race.answer(
            entry.row, entry.column, load_cell(entry.value, column), correct=entry.correction
        )


def _problem(header: Header) -> Problem:
    table = load_table(header.table)
    truth, test = (
        None if stored is None else load_table(stored) for stored in (header.truth, header.test)
    )
    pool = pool_from_data(header.pool, Layout.of(table))
    return Problem(table, pool, header.data, tuple(header.notes), header.recipe, truth, test)
