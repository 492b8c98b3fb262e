"""A forecast of the answers that a proof still takes under `regret`, and the ranges of forecasts.

It is a power law, fitted to simulated races on labels and on features of every shape.
"""

from math import ceil

import numpy as np

from race_tui.models.loss import FULL_SCORE
from race_tui.race.estimate.counts import Margins
from race_tui.race.estimate.estimate import Outlook
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools

_SCALE = 0.75
_OF_HARDEST_RIVAL = 0.72
"""Exponent of the hardest rival's work. That of the unsettled rows is 1 minus this."""
_ROWS_PER_DEFICIT = 12
"""Cap on the unsettled rows per unit of deficit. The models agree on the others."""
_OF_RIVALS = 0.15
"""This and the following `_OF_` constants are exponents too."""
_OF_CELLS_PER_ROW = 0.4
_OF_CELLS_PER_ROW_IF_LINEAR = 0.6
"""A linear model reads every feature, and an unbounded one can sway it whatever the others are."""
_FOR_OTHER_MODELS = 1.25
_OF_CLASSES = 0.3
_MOST_CLASSES = 6
"""Models that are not linear take longer on open features, and more so with more classes."""
_TRIED_SHARES = 16
_ON_LABELS, _ON_FEATURES, _BY_METRIC = (0.7, 0.35), (0.55, 0.5), (0.6, 1.0)
"""A proof's range starts at a share of the forecast. It ends some way, on a log scale, towards the
count of cells that may matter, since the last of a deficit can be spread over all of them."""
_BY_DRAWS = 0.3, 2.0
"""The first and the last decile of the answers to a confident stop, over their forecast."""


def range_to_proof(knowledge: Knowledge, answers: int) -> tuple[int, int]:
    has_features = len(knowledge.questions) > np.count_nonzero(knowledge.start.label.open)
    by_sums = _ON_FEATURES if has_features else _ON_LABELS
    low, way = by_sums if knowledge.loss.metric.is_additive else _BY_METRIC
    most = max(int(np.count_nonzero(_is_useful(knowledge))), answers)
    high = answers and min(ceil(answers * (most / answers) ** way), most)
    return round(low * answers), high


def range_to_confidence(answers: int, to_proof: tuple[int, int]) -> tuple[int, int]:
    low, high = (round(share * answers) for share in _BY_DRAWS)
    return max(low, 1), min(high, to_proof[1])


def _is_useful(knowledge: Knowledge) -> Bools:
    return np.asarray(knowledge.is_open & knowledge.unsettled[knowledge.questions.row])


def answers_to_proof(
    knowledge: Knowledge, outlook: Outlook, margins: Margins | None, leader: int, tolerance: int
) -> int:
    standing, questions, worst = knowledge.standing, knowledge.questions, knowledge.loss.worst
    rivals = standing.is_undominated & (standing.pairs[:, leader] < -tolerance)
    is_useful = _is_useful(knowledge)
    if not rivals.any() or not (cells := np.count_nonzero(is_useful)):
        return 0
    mistake = outlook.mistake * np.exp(np.log(worst[worst > 0] / worst[worst > 0].min()).mean())
    deficits = (-standing.pairs[rivals, leader] - tolerance) / mistake
    behind = np.maximum(outlook.means[rivals] - outlook.means[leader] + tolerance, 0) / mistake
    # The further a rival is expected to end behind, the more an answer raises its bound.
    work = deficits**2 / (deficits + behind + 1)
    rows = np.count_nonzero(knowledge.unsettled)
    labels = np.count_nonzero(is_useful & (questions.position == len(knowledge.table.features)))

    answers = _SCALE * (work.max() + 0.5) ** _OF_HARDEST_RIVAL
    answers *= min(rows, _ROWS_PER_DEFICIT * deficits.max()) ** (1 - _OF_HARDEST_RIVAL)
    answers *= (work.sum() / work.max()) ** (_OF_RIVALS * labels / cells)
    if labels < cells and knowledge.pool.kind_of(leader) == "linear":
        boxes = knowledge.boxes
        is_unbounded = np.isinf(boxes.high - boxes.low)[knowledge.unsettled]
        answers *= (cells / rows * (1 + is_unbounded.sum() / rows)) ** _OF_CELLS_PER_ROW_IF_LINEAR
    else:
        answers *= (cells / rows) ** _OF_CELLS_PER_ROW
        classes = min(len(worst), _MOST_CLASSES) / 2
        answers *= (_FOR_OTHER_MODELS * classes**_OF_CLASSES) ** (1 - labels / cells)
    if labels == cells:
        # Only the rows on which a rival and the leader disagree can matter. Copies count once.
        ends = standing.pairs[rivals, leader].tolist(), standing.pairs[leader, rivals].tolist()
        cells = min(cells, ceil(-sum(map(sum, set(zip(*ends, strict=True)))) / (2 * mistake)))
    answers = float(np.clip(answers, max(deficits.max() / 2, 1), cells))
    return round(max(answers, _undiluted(knowledge, margins, leader, tolerance) if margins else 0))


def _undiluted(knowledge: Knowledge, margins: Margins, leader: int, tolerance: int) -> float:
    """Under a metric such as F1, the labels it takes until the open ones cannot dilute the lead.

    A row on which all models give the commonest class may have another, which changes both sizes.
    """
    (hits, true, predicted), labels = margins, np.count_nonzero(knowledge.table.label.open)
    left, common = labels * np.linspace(0, 1, _TRIED_SHARES) ** 2, true.argmax()
    moved = np.tile(left[:, None, None], len(true))
    moved[..., common] = -moved[..., common].clip(max=hits[:, common].min())
    hits = hits + moved.clip(max=0)
    scores = hits * knowledge.loss.metric.slopes_of(hits, true + moved, predicted)[0]
    leads = np.minimum.accumulate(scores[:, [leader]] - scores).sum(axis=2).min(axis=1)
    return float(labels - left[FULL_SCORE * leads >= -tolerance].max(initial=0))
