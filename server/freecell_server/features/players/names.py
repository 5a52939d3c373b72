"""The indexes that keep names apart: one of names, and one of how they look."""

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import name_key
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Delete, Put, Store

from .lookalikes import skeletons
from .stored import ERASED, decode_player, player_key

_decode_holders = msgspec.msgpack.Decoder(list[str]).decode


def index_key(name: str) -> str:
    return f"name:{name_key(name)}"


async def move(store: Store, commit: Commit, player: str, old: str | None, new: str | None) -> None:
    """Add what gives a player a name in place of another. Raises a Refusal if it is too near someone's."""
    had, wanted = _look_keys(old), _look_keys(new)
    if old is not None:
        commit.writes.append(Delete(index_key(old)))
    if new is not None:
        [found] = await store.get([index_key(new)])
        if (found and found.value.decode() != player) or set(wanted) & set(_look_keys(ERASED)):
            raise Refusal(
                ErrorCode.NAME_TAKEN, f"the name {new} is taken; choose another or, if it is yours, sign in"
            )
        commit.versions[index_key(new)] = found.version if found else None
        commit.writes.append(Put(index_key(new), player.encode()))
    for key, others in (await _other_holders(store, commit, player, [*had, *wanted])).items():
        if others and key not in had:
            raise Refusal(
                ErrorCode.NAME_TAKEN, f"{new} looks too much like a name that is taken; choose another"
            )
        _hold(commit, key, [*others, player] if key in wanted else others)


async def index_looks(runtime: Runtime) -> None:
    """For the names of stored format 1, which all stay even if they look alike."""
    store, cursor = runtime.store, None
    while cursor != "":
        keys, cursor = await store.record_keys(player_key(""), cursor or "")
        for key in keys:
            while not await _index_look(runtime, key):
                pass


async def _index_look(runtime: Runtime, key: str) -> bool:
    [found], player = await runtime.store.get([key]), key.removeprefix(player_key(""))
    if found is None or (stored := decode_player(found.value)).erased:
        return True
    commit = Commit(versions={key: found.version})
    for look, others in (
        await _other_holders(runtime.store, commit, player, _look_keys(stored.name))
    ).items():
        _hold(commit, look, [*others, player])
    return await runtime.writer.commit(commit)


async def _other_holders(store: Store, commit: Commit, player: str, keys: list[str]) -> dict[str, list[str]]:
    """It guards the commit by what it reads."""
    found = dict(zip(keys, await store.get(keys), strict=True))
    commit.versions |= {key: each.version if each else None for key, each in found.items()}
    return {
        key: [holder for holder in _decode_holders(each.value) if holder != player] if each else []
        for key, each in found.items()
    }


def _hold(commit: Commit, key: str, holders: list[str]) -> None:
    commit.writes.append(Put(key, msgspec.msgpack.encode(holders)) if holders else Delete(key))


def _look_keys(name: str | None) -> list[str]:
    return [] if name is None else [f"look:{each}" for each in skeletons(name)]
