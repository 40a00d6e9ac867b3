"""The error that every layer raises for a failure the user can act on."""


class NearhireError(Exception):
    """Shown to the user as it is, with no traceback, so it names the cause and the remedy."""


class BusyError(NearhireError):
    """Another run is under way, and this one has waited as long as it may."""


class HaltedError(NearhireError):
    """The server runs, but serves nothing from the database until it is restarted."""
