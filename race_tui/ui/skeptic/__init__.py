"""The screens of `race-tui skeptic`."""
