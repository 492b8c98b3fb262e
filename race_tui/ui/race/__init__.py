"""The one screen for racing, answering and replay."""
