"""Codes that sign one device in: a player's own for pairing, and a moderator's for recovery.

A code is a record that expires, and leads to its player. The player holds its hash, so that it works once.
"""

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.codes import hash_typed_code
from freecell_server.features.players.stored import StoredDevice, StoredPlayer
from freecell_server.store import Expire, Put, Store, Write

PAIRING_MS = 10 * 60_000
RECOVERY_MS = 24 * 3600 * 1000


def offered(code: str, player: str, for_ms: int) -> list[Write]:
    return [Put(_key(code), player.encode()), Expire(_key(code), for_ms)]


async def player_of(store: Store, code: str) -> str:
    """Raises Refusal."""
    [found] = await store.get([_key(code)])
    if found is None:
        raise _spent()
    return found.value.decode()


def redeemed(stored: StoredPlayer, code: str, device: StoredDevice) -> StoredPlayer:
    """Raises Refusal."""
    if stored.pairing_hash == hash_typed_code(code):
        return replace(stored.with_device(device), pairing_hash=None)
    if stored.recovery_hash == hash_typed_code(code):
        return stored.with_only(device)
    raise _spent()


def _spent() -> Refusal:
    return Refusal(ErrorCode.BAD_KEY, "that code is wrong, used or out of date; get a new one")


def _key(code: str) -> str:
    return f"pairing:{hash_typed_code(code).hex()}"
