"""The `freecell-server` command."""

from .running import main

__all__ = ["main"]
