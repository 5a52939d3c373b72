"""Copying a whole store to a file, and a file into an empty store. Either store can be at either end."""

from .outcome import BackupError, Counts
from .restoring import check, restore
from .saving import backup

__all__ = ["BackupError", "Counts", "backup", "check", "restore"]
