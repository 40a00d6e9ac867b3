"""The error that every layer raises for a failure the user can act on."""


class NearhireError(Exception):
    """Shown to the user as it is, with no traceback, so it names the cause and the remedy."""
