"""What the room screen shows as a race goes on: waiting, racing, watching and results."""
