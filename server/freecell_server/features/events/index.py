"""What is kept beside each event's log: its summary, its followers, and its place in the calendar."""

from collections.abc import Sequence

import msgspec

from freecell_protocol.events import EventSummary
from freecell_server.store import Commit, Expire, Put, Rank, Schedule, Store, Unrank

BY_START = "events:by-start"
"""The listed events that have a start."""
SETTLE_JOB, QUALIFY_JOB, INVITE_JOB, DRAWN_JOB = "settle", "qualify", "invited", "drawn"

_CANCELLED_KEPT_MS = 90 * 24 * 3600 * 1000
_decode = msgspec.msgpack.Decoder(EventSummary).decode


def note(commit: Commit, summary: EventSummary) -> None:
    key, reference = _summary_key(summary.reference), summary.reference
    commit.writes.append(Put(key, msgspec.msgpack.encode(summary)))
    if summary.phase == "cancelled":
        commit.writes.append(Expire(key, _CANCELLED_KEPT_MS))
    if summary.public and summary.phase != "cancelled" and summary.starts_at is not None:
        commit.writes.append(Rank(BY_START, reference, summary.starts_at))
    else:
        commit.writes.append(Unrank(BY_START, reference))


async def summaries(store: Store, references: Sequence[str]) -> list[EventSummary]:
    return [_decode(each.value) for each in await store.get([*map(_summary_key, references)]) if each]


def link(commit: Commit, reference: str, follower: str, at: int | None) -> None:
    """`follower` is a later stage, or a season that counts it. A time of None takes the link away."""
    key = _links_key(reference)
    commit.writes.append(Unrank(key, follower) if at is None else Rank(key, follower, at))


async def followers(store: Store, reference: str) -> list[str]:
    return [each.member for each in await store.ranking(_links_key(reference), descending=True)]


def note_repeat(commit: Commit, original: str, schedule: str) -> None:
    commit.writes.append(Put(f"repeat:{original}", schedule.encode()))


async def repeat_of(store: Store, original: str) -> str | None:
    """The code of the last schedule that was made from it."""
    [found] = await store.get([f"repeat:{original}"])
    return None if found is None else found.value.decode()


def organised(commit: Commit, reference: str, organisers: Sequence[str], at: int) -> None:
    """Note a schedule or a season for its organisers, who could not find an unlisted one otherwise."""
    commit.writes += [Rank(organiser_key(each), reference, at) for each in organisers]


async def organised_by(store: Store, player: str) -> list[EventSummary]:
    """The last to change first."""
    latest = await store.ranking(organiser_key(player), descending=True, limit=100)
    return await summaries(store, [each.member for each in latest])


def organiser_key(player: str) -> str:
    return f"organised:{player}"


def due(commit: Commit, job: str, reference: str, cause: object, at: int) -> None:
    """A job is named after its cause, so that finishing one cannot lose another."""
    commit.writes.append(Schedule(f"{job}:{reference}:{cause}", at))


def subject(job: str) -> str:
    """The reference that a job's argument begins with."""
    return ":".join(job.split(":")[:2])


def _summary_key(reference: str) -> str:
    return f"summary:{reference}"


def _links_key(reference: str) -> str:
    return f"followers:{reference}"
