"""The FreeCell Race server."""
