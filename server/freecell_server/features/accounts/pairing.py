"""Codes that sign one device in: a player's own for pairing, and a moderator's for recovery.

A code is a record that expires, and leads to its player. The player holds its hash, so that it works once.
"""

import msgspec
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.community.service import Community
from freecell_server.features.players.codes import hash_typed_code
from freecell_server.features.players.stored import StoredDevice, StoredPlayer
from freecell_server.store import Expire, Put, Store, Write

PAIRING_MS = 10 * 60_000
RECOVERY_MS = 24 * 3600 * 1000


class _Offer(msgspec.Struct, frozen=True):
    player: str
    maker: str
    """The id of the moderator who made it, or empty if none did."""


def offered(code: str, player: str, for_ms: int, maker: str = "") -> list[Write]:
    return [Put(_key(code), msgspec.msgpack.encode(_Offer(player, maker))), Expire(_key(code), for_ms)]


async def player_of(store: Store, community: Community, code: str) -> str:
    """Raises Refusal."""
    [found] = await store.get([_key(code)])
    if found is None:
        raise _spent()
    offer = msgspec.msgpack.decode(found.value, type=_Offer)
    if offer.maker and not await community.is_serving(offer.maker):
        advice = "whoever made that link no longer moderates here; ask a moderator for another"
        raise Refusal(ErrorCode.BAD_KEY, advice)
    return offer.player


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
