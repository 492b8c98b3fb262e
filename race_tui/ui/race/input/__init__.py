"""From keys to answers and to playback. Start at prompt.py."""
