"""The edge: WebSocket connections, HTTP reads, and the limits on both."""
