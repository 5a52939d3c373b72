"""Taking a backup every so often while serving, and keeping the last few."""

import asyncio
import time
from datetime import UTC, datetime
from pathlib import Path

import structlog

from freecell_server.node import Node

from .outcome import BackupError
from .saving import backup

log = structlog.get_logger()

_NAMES = "freecell-????-??-??T??????Z.backup"
_RETRY_SECONDS = 600
_SLACK_BYTES = 10_000
_LOOK_SECONDS = 60
"""The longest sleep, since the machine may sleep too."""


class ScheduledBackups:
    """It goes by the files' times, so a restart neither skips a backup nor takes one more."""

    def __init__(self, node: Node, folder: Path) -> None:
        self._store, self._config, self._folder = node.runtime.store, node.config, folder
        self._failures = self._latest = 0
        self._spared: Path | None = None
        node.metrics.counter("backup_failures", "Scheduled backups that failed.", lambda: self._failures)
        about = "When the latest scheduled backup was written, in seconds since 1970, or 0."
        node.metrics.gauge("backup_time_seconds", about, lambda: self._latest)

    async def run(self) -> None:
        every = self._config.backup_seconds
        while True:
            try:
                self._latest = await asyncio.to_thread(self._tidy)
                if 0 <= (age := time.time() - self._latest) < every:
                    await asyncio.sleep(min(_LOOK_SECONDS, every - age))
                    continue
                path = self._folder / f"freecell-{datetime.now(UTC):%Y-%m-%dT%H%M%S}Z.backup"
                log.info("backed up", file=str(path), holds=str(await backup(self._store, path)))
                await asyncio.to_thread(self._tidy)
                await asyncio.sleep(1)  # So that the next has another name.
            except (BackupError, OSError) as error:
                self._failures += 1
                log.error("a scheduled backup failed", error=str(error))
                await asyncio.sleep(min(_RETRY_SECONDS, every))

    def _tidy(self) -> int:
        """Delete its own older files, and the drafts of a server that was killed. Gives the newest's time."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        now = time.time()
        for draft in self._folder.glob(".freecell-*.partial"):
            if draft.stat().st_mtime < now - _RETRY_SECONDS:
                draft.unlink()
        # A file from the future, after the clock was put back, must not keep newer ones from being kept.
        dated = sorted(
            (at, each) for each in self._folder.glob(_NAMES) if (at := each.stat().st_mtime) <= now + 1
        )
        if not dated:
            return 0
        if old := [each for _, each in dated[: -self._config.backups_kept]]:
            self._delete(old, dated[-1][1])
        return int(min(now, dated[-1][0]))

    def _delete(self, old: list[Path], newest: Path) -> None:
        """A store hardly shrinks by itself. If it has been emptied, its last whole backup must stay."""
        largest = max(old, key=lambda each: each.stat().st_size)
        if largest.stat().st_size > 2 * newest.stat().st_size + _SLACK_BYTES:
            old.remove(largest)
            if largest != self._spared:
                log.error("the store may have lost data, so a much larger backup is kept", file=str(largest))
            self._spared = largest
        for each in old:
            each.unlink()
