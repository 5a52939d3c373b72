"""What can be said of a race from its moves and the solver's findings. Pure: the service runs the solver."""
