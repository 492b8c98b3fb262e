"""A problem and its settings to and from the first line of a session."""

import zlib

import msgspec

from race_tui.models.boxes import Layout
from race_tui.models.families import pool_from_data, pool_to_data
from race_tui.models.loss import as_penalties
from race_tui.models.training import Recipe
from race_tui.race.settings import Settings
from race_tui.session.problem import Problem
from race_tui.session.storage.format import FORMAT, VERSION, Header, Outcome
from race_tui.session.storage.tables import load_table, store_table
from race_tui.support.text import printable


def header_of(
    problem: Problem, settings: Settings, draw_seed: int, outcome: Outcome, created: str
) -> Header:
    truth, test = (None if t is None else store_table(t) for t in (problem.truth, problem.test))
    return Header(
        format=FORMAT,
        version=VERSION,
        created=created,
        data=printable(problem.name),
        oracle="keyboard" if problem.truth is None else "simulated",
        settings=vars(settings) | {"penalties": list(settings.loss(problem.table).stated())},
        outcome=outcome,
        notes=list(problem.notes),
        recipe=msgspec.to_builtins(problem.recipe),
        table=store_table(problem.table),
        pool=pool_to_data(problem.pool),
        truth=truth,
        test=test,
        limits=list(problem.limits),
        draw_seed=draw_seed,
    )


def load_problem(header: Header) -> Problem:
    """Raises ValueError if the parts do not fit together."""
    table = load_table(header.table)
    truth, test = (None if t is None else load_table(t) for t in (header.truth, header.test))
    models = header.pool
    # Looser bounds could take back a proof that the session has reached.
    if header.version <= 2:
        models = [model | {"thorough": True} for model in models]
    if header.version == 1 and len(table.classes) > 3:
        models = [model | {"all_pairs": True} for model in models]
    return Problem(
        table,
        pool_from_data(models, Layout.of(table)),
        header.data,
        tuple(header.notes),
        msgspec.convert(header.recipe, Recipe | None),
        truth,
        test,
        limits=tuple(header.limits),
    )


def load_settings(header: Header) -> Settings:
    stated = header.settings.get("penalties", [])
    penalties = as_penalties(msgspec.convert(stated, list[tuple[str, str | None, float]]))
    return msgspec.convert(header.settings | {"penalties": penalties}, Settings)


def load_draw_seed(header: Header) -> int | None:
    """Before version 3 every real race had the seed 0 by default, so its start time stands in."""
    if header.draw_seed is None and header.oracle == "keyboard" and not header.settings.get("seed"):
        return zlib.crc32(header.created.encode())
    return header.draw_seed
