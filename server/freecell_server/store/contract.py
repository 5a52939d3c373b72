"""The limits and refusals that both stores share, so that neither accepts what the other would not."""

from collections.abc import Sequence
from math import isnan

import msgspec

from .interface import FORMAT, Commit, Rank, StoreError, Trim

PATIENCE_S = 3.0
"""How long a call waits for the store before it raises StoreError."""

RECEIPT_MS = 7 * 24 * 3600 * 1000
"""How long a silent writer's last batch is remembered, and so how long it is safe to repeat."""

_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(list[Commit]).decode


def check_batch(commits: Sequence[Commit]) -> None:
    """Raise ValueError for a write that no store could apply. Redis cannot undo half a script."""
    try:
        checked = _decode(_encode(commits))  # Decoding holds each value to its declared type.
    except (msgspec.MsgspecError, TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"this batch has a value that cannot be stored: {error}") from None
    for commit in checked:
        for write in commit.writes:
            if (type(write) is Rank and isnan(write.score)) or (type(write) is Trim and isnan(write.below)):
                raise ValueError("this batch has a score that cannot be stored")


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
