"""What is kept of a player. Of each secret, only a hash is."""

import hashlib

import msgspec
from msgspec.structs import replace

from freecell_protocol.community import Sanction
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import counted

ERASED = "Erased player"

_MOST_DEVICES = 20


class StoredDevice(msgspec.Struct, frozen=True, array_like=True):
    token_hash: bytes
    label: str = ""
    added_at: int | None = None
    used_at: int | None = None

    @property
    def id(self) -> str:
        return hashlib.sha256(self.token_hash).hexdigest()[:12]


class StoredPlayer(msgspec.Struct, omit_defaults=True):
    name: str
    bot: bool
    token_hash: bytes = b""
    banned: bool = False
    """Stored format 1 had these two. They are read into `devices` and `ban`."""
    erased: bool = False
    created_at: int | None = None
    devices: tuple[StoredDevice, ...] = ()
    password_hash: str | None = None
    pairing_hash: bytes | None = None
    recovery_hash: bytes | None = None
    ban: Sanction | None = None
    mute: Sanction | None = None
    blocked: tuple[str, ...] = ()
    renamed_at: tuple[int, ...] = ()
    """When they last renamed themselves."""
    name_fixed_until: int = 0
    """After a moderator has renamed them."""
    recovered_at: int | None = None
    """When a recovery link was last used."""

    def __post_init__(self) -> None:
        if self.token_hash:
            self.devices, self.token_hash = (StoredDevice(self.token_hash),), b""
        if self.banned:
            self.ban, self.banned = Sanction(), False

    def device(self, token_hash: bytes) -> StoredDevice | None:
        return next((each for each in self.devices if each.token_hash == token_hash), None)

    def with_device(self, new: StoredDevice) -> "StoredPlayer":
        """With too many, the one that was used longest ago is signed out."""
        kept = sorted(self.devices, key=lambda each: each.used_at or 0)[1 - _MOST_DEVICES :]
        return replace(self, devices=(*(each for each in self.devices if each in kept), new))

    def with_only(self, new: StoredDevice) -> "StoredPlayer":
        """No other way to sign in is left, since a thief may have made one."""
        bare = replace(self, password_hash=None, pairing_hash=None, recovery_hash=None)
        return replace(bare, devices=(new,), recovered_at=new.added_at)


decode_player = msgspec.msgpack.Decoder(StoredPlayer).decode


def player_key(player: str) -> str:
    return f"player:{player}"


def hash_secret(secret: str) -> bytes:
    """A secret is long and random, so a fast hash with no salt is enough."""
    return hashlib.sha256(secret.encode()).digest()


def in_force(sanction: Sanction | None, now: int) -> Sanction | None:
    return sanction if sanction and (sanction.until is None or now < sanction.until) else None


def require_unbanned(stored: StoredPlayer, now: int) -> None:
    if ban := in_force(stored.ban, now):
        raise Refusal(ErrorCode.BANNED, f"a moderator has banned you from the server{_terms(ban, now)}")


def require_unmuted(stored: StoredPlayer, now: int) -> None:
    if mute := in_force(stored.mute, now):
        raise Refusal(ErrorCode.MUTED, f"a moderator has muted you{_terms(mute, now)}")


def time_left(ms: int) -> str:
    """Rounded up."""
    unit, size = ("day", 86_400) if ms > 172_800_000 else ("hour", 3600) if ms > 7_200_000 else ("minute", 60)
    return counted(-(-ms // (size * 1000)), unit)


def _terms(sanction: Sanction, now: int) -> str:
    how_long = "" if sanction.until is None else f" for another {time_left(sanction.until - now)}"
    return how_long + (f". The reason: {sanction.reason}" if sanction.reason else "")
