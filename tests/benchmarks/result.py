"""One measured ratio and its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    description: str
    ratio: float
    target: float
    at_least: bool = False
    """Whether the target is a floor. Otherwise it is a ceiling."""

    @property
    def met(self) -> bool:
        return self.ratio >= self.target if self.at_least else self.ratio <= self.target
