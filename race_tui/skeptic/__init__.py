"""Skeptical multi-label inference."""
