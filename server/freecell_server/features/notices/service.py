"""Keeping each player's notices. To add one twice is to add it once."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from freecell_protocol.community import Notice
from freecell_server.features.online.preferences import topic
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Delete, Expire, Put, Rank, Store, Trim, Unrank

_KEPT_MS = 90 * 24 * 3600 * 1000
_SHOWN, _FROM_ONE_SENDER = 20, 3
_decode = msgspec.msgpack.Decoder(Notice).decode


def add(commit: Commit, player: str, notice: Notice) -> None:
    index, key = _index_key(player), _key(player, notice.id)
    commit.writes += [Put(key, msgspec.msgpack.encode(notice)), Expire(key, _KEPT_MS)]
    commit.writes += [
        Rank(index, notice.id, notice.at),
        Trim(index, notice.at - _KEPT_MS),
        Expire(index, _KEPT_MS),
    ]
    commit.wakes.append(topic(player))


async def add_in_turn(store: Store, commit: Commit, player: str, notice: Notice) -> None:
    """It takes the place of the oldest of three with its id, so that one sender cannot fill the list."""
    ids = [f"{notice.id}-{turn}" for turn in range(_FROM_ONE_SENDER)]
    held = await store.get([_key(player, each) for each in ids])
    times = [0 if each is None else _decode(each.value).at for each in held]
    add(commit, player, replace(notice, id=ids[times.index(min(times))]))


def remove(commit: Commit, player: str, notice: str) -> None:
    commit.writes += [Delete(_key(player, notice)), Unrank(_index_key(player), notice)]
    commit.wakes.append(topic(player))


async def remove_about(runtime: Runtime, players: Sequence[str], notice: str, path: str) -> None:
    """From those of them for whom it leads to this path. One that is replaced meanwhile stays."""
    keys = [_key(player, notice) for player in players]
    for player, key, record in zip(players, keys, await runtime.store.get(keys), strict=True):
        if record is not None and _decode(record.value).path == path:
            remove(commit := Commit(versions={key: record.version}), player, notice)
            await runtime.writer.commit(commit)


async def read(store: Store, player: str) -> list[Notice]:
    """The latest, oldest first."""
    latest = await store.ranking(_index_key(player), descending=True, limit=_SHOWN)
    records = await store.get([_key(player, each.member) for each in reversed(latest)])
    return [_decode(record.value) for record in records if record]


async def remove_all(store: Store, commit: Commit, player: str) -> None:
    for each in await store.ranking(_index_key(player)):
        remove(commit, player, each.member)


def _index_key(player: str) -> str:
    return f"notices:{player}"


def _key(player: str, notice: str) -> str:
    return f"notice:{player}:{notice}"
