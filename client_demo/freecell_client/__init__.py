"""The FreeCell Race SDK, and the clients built on it."""
