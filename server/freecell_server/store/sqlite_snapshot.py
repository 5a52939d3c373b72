"""Reading all of the embedded store as it stood at one instant, with commits going on in between."""

from collections.abc import Sequence

from .interface import Commit, Item, Schedule
from .sqlite_tables import Tables

_NAMES_PER_STEP = 16


class Snapshot:
    """Goes through the names in order, and keeps a copy of whatever is about to change ahead of it.

    Its methods run on the store's thread.
    """

    def __init__(self, tables: Tables) -> None:
        self.is_over = False
        self._tables = tables
        self._reached: str | None = None
        self._as_it_was: dict[str, list[Item]] = {}

    def preserve(self, commits: Sequence[Commit]) -> None:
        names = {
            write.key for commit in commits for write in commit.writes if not isinstance(write, Schedule)
        }
        for name in names - self._as_it_was.keys():
            # Python orders text by code point, which is SQLite's order of UTF-8 bytes.
            if self._reached is None or name > self._reached:
                self._as_it_was[name] = self._tables.items(name)

    def next_items(self) -> list[Item]:
        """Some more, or none at the end."""
        while not self.is_over and (names := self._tables.names_after(self._reached, _NAMES_PER_STEP)):
            self._reached, kept = names[-1], self._as_it_was
            found = [kept.pop(name) if name in kept else self._tables.items(name) for name in names]
            if items := [item for some in found for item in some]:
                return items
        # What is left has been deleted.
        self.is_over = True
        left, self._as_it_was = self._as_it_was, {}
        return [item for items in left.values() for item in items]
