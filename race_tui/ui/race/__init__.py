"""Racing, answering and replay. Start at screens/; `Frame` is all that they draw."""
