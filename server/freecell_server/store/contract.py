"""The limits and refusals that both stores share, so that neither accepts what the other would not."""

import math
from collections.abc import Sequence

from . import interface as op
from .interface import FORMAT, Commit, StoreError

PATIENCE_S = 3.0
"""How long a call waits for the store before it raises StoreError."""

RECEIPT_MS = 7 * 24 * 3600 * 1000
"""How long a silent writer's last batch is remembered, and so how long it is safe to repeat."""

_EXACT = 2**53
"""Redis scores and Lua numbers are doubles, which hold whole numbers up to here."""


def check_batch(commits: Sequence[Commit]) -> None:
    """Raise ValueError for a write that no store could apply. Redis cannot undo half a script."""
    for commit in commits:
        for write in commit.writes:
            if not _is_sound(write):
                raise ValueError(f"a {type(write).__name__} in this batch has a value that cannot be stored")


def check_commit(commit: Commit) -> None:
    """Like `check_batch`, and also for what only shows once a store encodes it. This is the slower."""
    check_batch([commit])
    names = [write.job if isinstance(write, op.Schedule) else write.key for write in commit.writes]
    members = [write.member for write in commit.writes if isinstance(write, op.Rank | op.Unrank)]
    "".join([*names, *members, *commit.heads, *commit.versions, *commit.wakes]).encode()


def _is_sound(write: op.Write) -> bool:
    if not isinstance(write.job if isinstance(write, op.Schedule) else write.key, str):
        return False
    match write:
        case op.Append():
            keeps = write.keep is None or _is_count(write.keep)
            return keeps and _is_count(write.first) and isinstance(write.data, bytes)
        case op.Put():
            return isinstance(write.value, bytes)
        case op.Rank():
            return isinstance(write.member, str) and not math.isnan(write.score)
        case op.Unrank():
            return isinstance(write.member, str)
        case op.Trim():
            return not math.isnan(write.below)
        case op.Delete():
            return True
        case op.Expire():
            return _is_whole(write.after_ms)
        case op.Schedule():
            return write.at is None or _is_whole(write.at)


def _is_whole(number: int) -> bool:
    return type(number) is int and abs(number) <= _EXACT


def _is_count(number: int) -> bool:
    return type(number) is int and 0 < number <= _EXACT


def check_format(found: int, description: str) -> None:
    """Every format that a release has written opens in each later release."""
    if found < 1:
        raise StoreError(f"{description} is marked as format {found}, which no FreeCell Race server writes.")
    if found > FORMAT:
        raise StoreError(
            f"{description} holds data in format {found}, and this version reads up to format {FORMAT}. "
            "Upgrade freecell-race."
        )


def stale_batch(writer: str, number: int, latest: int) -> StoreError:
    return StoreError(f"Batch {number} of writer {writer} came after its batch {latest}, and was dropped.")
