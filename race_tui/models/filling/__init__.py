"""Likely values of open features, for training and for the estimate. They never enter a proof."""

from race_tui.models.filling.copula import Filling, choose

__all__ = ["Filling", "choose"]
