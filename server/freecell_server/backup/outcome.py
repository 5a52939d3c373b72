"""How a backup or a restore ended: what it copied, or why it did not."""

from dataclasses import dataclass, field

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.store.backup_file import JobPart, LogPart, Part, RankingPart, RecordPart


class BackupError(Refusal):
    """A backup or a restore did not happen. The message says why, and what state that leaves."""

    def __init__(self, message: str) -> None:
        super().__init__(ErrorCode.NOT_ALLOWED, message)


@dataclass
class Counts:
    logs: int = 0
    entries: int = 0
    records: int = 0
    rankings: int = 0
    jobs: int = 0
    _last: tuple[type, str] | None = field(default=None, repr=False, compare=False)

    def add(self, part: Part) -> None:
        is_new, self._last = self._last != (type(part), part.key), (type(part), part.key)
        self.logs += is_new and isinstance(part, LogPart)
        self.rankings += is_new and isinstance(part, RankingPart)
        self.entries += len(part.entries) if isinstance(part, LogPart) else 0
        self.records += isinstance(part, RecordPart)
        self.jobs += isinstance(part, JobPart)

    def __str__(self) -> str:
        return (
            f"logs: {self.logs}, with entries: {self.entries}; records: {self.records}; "
            f"rankings: {self.rankings}; due jobs: {self.jobs}"
        )
