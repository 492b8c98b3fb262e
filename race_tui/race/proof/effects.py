"""E and J: whether an answer can narrow the leader's risk, and raise a rival's bound against it.

A bound stays where it is if the answer lies under one of the regions that attain it. So a cell
has an effect exactly when those regions leave part of it uncovered.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.study import Regions
from race_tui.race.proof.duel import Duel
from race_tui.support.arrays import Bools, Floats, Ints, pair_up

Separations = Callable[[Duel], Bools]
"""J of the open numbers: rows by models by open inputs."""


@dataclass(frozen=True, eq=False)
class CellEffects:
    positions: Ints
    """Rows by cells: which columns these are."""
    narrows: Bools
    """E: rows by cells."""
    separates: Bools
    """J: rows by cells by models."""


def effects_of(duel: Duel, layout: Layout, separations: Separations) -> Iterator[CellEffects]:
    study, group = duel.study, duel.group
    must_err, may_err = study.must_err[:, 0], study.may_err[:, 0]
    is_unsure = duel.in_some_case(may_err) & ~duel.in_every_case(must_err)
    for axis in duel.choice_axes:
        # Option by option, the highest lower loss and the lowest upper one.
        can_fail = duel.by_option(must_err, axis).min(axis=2).max(axis=1)
        can_pass = ~duel.by_option(may_err, axis).max(axis=2).min(axis=1)
        raised = duel.by_option(duel.case_terms, axis).min(axis=2).max(axis=1) > duel.row_terms
        narrows = is_unsure & (can_fail | can_pass)
        yield CellEffects(group.choice_positions[:, [axis]], narrows[:, None], raised[:, None])
    if not group.open_inputs.size:
        return
    narrows = _leader_can_settle(duel, is_unsure)
    separates = separations(duel).transpose(0, 2, 1)
    # What a category beyond the limit of combinations can do is not known, so it counts.
    relaxed = ~layout.is_number[group.open_inputs]
    if relaxed.any():
        can_rise = duel.in_some_case(study.unsure | study.unsure[:, :1]) & (duel.row_terms < 1)
        narrows = np.where(relaxed, is_unsure[:, None], narrows)
        separates = np.where(relaxed[:, :, None], can_rise[:, None], separates)
    yield CellEffects(layout.feature_of[group.open_inputs], narrows, separates)


def _leader_can_settle(duel: Duel, is_unsure: Bools) -> Bools:
    study = duel.study
    wanted = np.zeros_like(study.may_err)
    wanted[:, 0] = duel.for_cases(is_unsure)
    right = study.regions("right", wanted & ~study.must_err)
    wrong = study.regions("wrong", wanted & study.may_err)
    either = _uncovered(duel, [right], models=1) | _uncovered(duel, [wrong], models=1)
    return either[:, 0] & is_unsure[:, None]


def exact_separations(duel: Duel) -> Bools:
    study, models = duel.study, duel.case_terms.shape[1]
    # A term of 0 holds wherever the rival is right or the leader wrong.
    held = duel.in_some_case(~study.may_err | study.must_err[:, :1])
    level = (duel.row_terms == 0) & ~held
    level[:, 0] = False
    level_cases = duel.for_cases(level)
    wrong = study.regions("wrong", study.first_may_err)
    case, model = np.nonzero(level_cases)
    pair, region = pair_up(case, wrong.case, len(level_cases))
    attaining = [
        study.regions("ahead", duel.case_terms < 0),
        study.regions("right", level_cases & ~study.must_err),
        Regions(case[pair], model[pair], wrong.low[region], wrong.high[region]),
    ]
    can_rise: Bools = level | (duel.row_terms < 0)
    return _uncovered(duel, attaining, models) & can_rise[:, :, None]


def published_separations(duel: Duel) -> Bools:
    """Props. 5, 6 and 8: each model is asked alone whether the answer can settle it."""
    study, models = duel.study, duel.case_terms.shape[1]
    right = study.regions("right", ~study.must_err)
    wrong = study.regions("wrong", study.first_may_err)
    cells = study.cases.open_low, study.cases.open_high
    rival_can_fail = _gaps(right.case * models + right.model, right.low, right.high, cells, models)
    leader_can_pass = _gaps(wrong.case, wrong.low, wrong.high, cells, 1)
    terms = duel.case_terms[:, :, None]
    rises = np.where(terms < 0, rival_can_fail | leader_can_pass, rival_can_fail & leader_can_pass)
    rises |= terms > duel.for_cases(duel.row_terms)[:, :, None]
    return np.asarray(duel.in_every_case(rises) & (duel.row_terms < 1)[:, :, None])


def _uncovered(duel: Duel, regions: list[Regions], models: int) -> Bools:
    per_row, cases = duel.group.cases_per_row, duel.group.cases
    owner = np.concatenate([some.case // per_row * models + some.model for some in regions])
    low = np.concatenate([some.low for some in regions])
    high = np.concatenate([some.high for some in regions])
    return _gaps(owner, low, high, (cases.open_low[::per_row], cases.open_high[::per_row]), models)


def _gaps(
    owner: Ints, low: Floats, high: Floats, cells: tuple[Floats, Floats], models: int
) -> Bools:
    """Sweep each cell upwards through its owner's regions: cells' rows by models by inputs."""
    start, end = (ends.repeat(models, axis=0) for ends in cells)
    width = start.shape[1]
    at_start = (low <= start[owner]).ravel()
    keys, low, high = (owner[:, None] * width + np.arange(width)).ravel(), low.ravel(), high.ravel()
    reached, end = np.full(start.size, -np.inf), end.ravel()
    np.maximum.at(reached, keys, np.where(at_start, high, -np.inf))
    waiting = np.flatnonzero(~at_start)
    while len(waiting):
        so_far = reached[keys[waiting]]
        unfinished = (so_far > -np.inf) & (so_far < end[keys[waiting]])
        waiting = waiting[unfinished]
        joins = low[waiting] <= np.nextafter(so_far[unfinished], np.inf)
        if not joins.any():
            break
        np.maximum.at(reached, keys[waiting[joins]], high[waiting[joins]])
        waiting = waiting[~joins]
    return (reached < end).reshape(-1, models, width)
