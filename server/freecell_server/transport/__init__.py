"""WebSockets, HTTP, limits and sending to many. It knows no game, and features register with it."""
