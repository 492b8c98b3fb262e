"""Guesses at what the open cells hold. They steer questions, and never enter a proof."""
