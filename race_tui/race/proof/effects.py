"""E and J: which open cells matter.

E says that an answer can narrow the leader's loss interval. J says that it can raise the lower
bound on loss(rival) - loss(leader).

Each bound is attained in some regions of the row's box. An answer inside one of them leaves the
bound as it is. So a cell matters exactly if part of its range lies outside all those regions.
"""

from collections.abc import Iterator

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.study import Regions
from race_tui.race.proof.duel import Duel
from race_tui.support.arrays import Bools, Floats, Ints


def effects_of(duel: Duel, layout: Layout, dominance: str) -> Iterator[tuple[Ints, Bools]]:
    """Of each open category and label, and then of all the open numbers: their columns, as rows
    by cells; and their effects, as rows by cells by the lineup: E for the leader, J for the rest.
    """
    group, low, high = duel.group, duel.losses.low[:, 0], duel.losses.high[:, 0]
    row_low, row_high = duel.by_row(low).min(axis=1), duel.by_row(high).max(axis=1)
    for axis in duel.choice_axes:
        effects = _can_raise(duel, duel.case_terms, axis)
        effects[:, 0] = _can_raise(duel, low, axis) | _can_raise(duel, -high, axis)
        yield group.choice_positions[:, [axis]], effects[:, None]
    if not group.open_inputs.size:
        return
    separations = _published_separations if dominance == "published" else _exact_separations
    effects, can_move = separations(duel).mT, _term_can_rise(duel)
    effects[..., 0], can_move[:, 0] = _numbers_narrow(duel, row_low, row_high), row_low < row_high
    # What a category beyond the limit of combinations can do is not known, so it counts.
    effects = np.where(layout.is_number[group.open_inputs, None], effects, can_move[:, None])
    yield layout.feature_of[group.open_inputs], effects


def _can_raise(duel: Duel, of_cases: Ints, axis: int) -> Bools:
    """Whether choosing some option of a category or label raises each row's lowest value."""
    by_option = duel.by_option(of_cases, axis).min(axis=2)
    return np.asarray(by_option.max(axis=1) > by_option.min(axis=1))


def _numbers_narrow(duel: Duel, row_low: Ints, row_high: Ints) -> Bools:
    """E of the open numbers: rows by open inputs."""
    losses, narrows = duel.losses, np.zeros(duel.group.open_inputs.shape, dtype=bool)
    low, high = losses.low[:, 0], losses.high[:, 0]
    for end, of_cases, where in (
        (row_low, low, losses.where_lowest),
        (row_high, high, losses.where_highest),
    ):
        attains = of_cases == duel.for_cases(end)
        # A case that has this loss throughout keeps the end where it is, whatever the number.
        can_move = ~duel.in_some_case(attains & (low == high))
        wanted = np.zeros(losses.low.shape, dtype=bool)
        wanted[:, 0] = attains & duel.for_cases(can_move)
        narrows |= _uncovered(duel, [where(wanted)], models=1)[:, 0] & can_move[:, None]
    return narrows


def _term_can_rise(duel: Duel) -> Bools:
    """Rows by k: false where some case keeps the row's term throughout its box."""
    return np.asarray(duel.by_row(duel.case_ceilings).min(axis=1) > duel.row_terms)


def _exact_separations(duel: Duel) -> Bools:
    """J of the open numbers by its definition, as rows by models by open inputs."""
    can_rise = _term_can_rise(duel)
    attains = (duel.case_terms == duel.for_cases(duel.row_terms)) & duel.for_cases(can_rise)
    regions = duel.losses.where_term_lowest(attains)
    return _uncovered(duel, regions, can_rise.shape[1]) & can_rise[:, :, None]


def _published_separations(duel: Duel) -> Bools:
    """J by the publication's Props. 5, 6 and 8, which look at one model at a time."""
    study, models = duel.study, duel.case_terms.shape[1]
    right = study.regions("right", ~study.must_err)
    wrong = study.regions("wrong", study.first_may_err)
    cells = study.cases.open_low, study.cases.open_high
    rival_can_fail = _gaps(right.case * models + right.model, right.low, right.high, cells, models)
    leader_can_pass = _gaps(wrong.case, wrong.low, wrong.high, cells, 1)
    terms = duel.case_terms[:, :, None]
    rises = np.where(terms < 0, rival_can_fail | leader_can_pass, rival_can_fail & leader_can_pass)
    rises &= terms < duel.case_ceilings[:, :, None]
    rises |= terms > duel.for_cases(duel.row_terms)[:, :, None]
    return ~duel.in_some_case(~rises)


def _uncovered(duel: Duel, regions: list[Regions], models: int) -> Bools:
    """Rows by models by open inputs: whether some value of the cell lies in none of the regions."""
    per_row, cases = duel.group.cases_per_row, duel.group.cases
    owner = np.concatenate([some.case // per_row * models + some.model for some in regions])
    low = np.concatenate([some.low for some in regions])
    high = np.concatenate([some.high for some in regions])
    return _gaps(owner, low, high, (cases.open_low[::per_row], cases.open_high[::per_row]), models)


def _gaps(
    owner: Ints, low: Floats, high: Floats, cells: tuple[Floats, Floats], models: int
) -> Bools:
    """Whether the regions leave a gap in each cell: lines of `cells` by models by inputs.

    A region's `owner` is its line times `models`, plus its model. From the cell's lower end, the
    covered stretch grows by each region that touches it, until none does.
    """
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
