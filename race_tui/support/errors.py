"""The errors that users are meant to read."""


class InputError(ValueError):
    """The input or the call is at fault. The message names the place and the cause."""


class SaveError(OSError):
    """Something could not be written to disk, and so does not count as done."""
