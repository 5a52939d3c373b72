"""How the SDK fails, apart from the server's own `Refusal` and the engine's `IllegalMove`."""


class Unreachable(ConnectionError):
    """There is no connection to the server. A request that was under way may or may not have happened."""


class Cancelled(Exception):
    """The room was cancelled before the race that you were waiting for began."""
