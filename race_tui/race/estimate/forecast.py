"""A forecast of the answers that a proof still takes."""

import numpy as np

from race_tui.race.knowledge import Knowledge


def answers_to_proof(knowledge: Knowledge, leader: int, tolerance: int) -> int:
    deficit = int(knowledge.standing.regret[leader]) - tolerance
    return int(np.clip(deficit, 0, np.count_nonzero(knowledge.is_open)))
