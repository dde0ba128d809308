"""The two ways in which things go wrong that are nobody's bug."""


class BadInput(ValueError):
    """A file or setting cannot be used. The message is one line that names the cause."""


class Unavailable(RuntimeError):
    """This machine lacks a server, model or extra. The message says how to get it."""
