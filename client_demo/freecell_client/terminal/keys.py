"""A key that does something, as the key bar shows it."""

from collections.abc import Callable
from typing import NamedTuple


class Key(NamedTuple):
    name: str
    """A character, or Textual's name for the key."""
    label: str
    """Empty for a key that the bar leaves out."""
    press: Callable[[], object]

    @property
    def cap(self) -> str:
        return {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}.get(self.name, self.name)
