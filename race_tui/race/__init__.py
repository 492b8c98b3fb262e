"""The engine: bounds, standings, strategies and oracles."""
