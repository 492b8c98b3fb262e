"""How a session stands, read from its log without working out any bound."""

from dataclasses import dataclass
from typing import Self

from race_tui.models.loss import Loss
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Status
from race_tui.session.session import Session
from race_tui.table.cells import Interval


@dataclass(frozen=True)
class Result:
    """The few fields of a `Snapshot` that a headline and its basis need, under the same names."""

    step: int
    status: Status
    leader: str
    guarantee: int
    settings: Settings
    loss: Loss
    tolerance: int
    limits: dict[str, Interval]

    @classmethod
    def of(cls, session: Session) -> Self:
        race, logged = session.race, session.result()
        assert logged.leader is not None and logged.regret is not None
        standing = race.step, logged.status, logged.leader, logged.regret
        return cls(*standing, race.settings, race.loss, race.tolerance, race.limits)
