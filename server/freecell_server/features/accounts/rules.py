"""What a player may do to their own record. Each raises Refusal."""

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.stored import StoredPlayer, in_force, require_unmuted, time_left

_DAY_MS = 24 * 3600 * 1000
_RENAMES_A_DAY = 3
_MOST_BLOCKED = 200


def renamed(stored: StoredPlayer, name: str, now: int) -> StoredPlayer:
    if name == stored.name:
        return stored
    require_unmuted(stored, now)
    require_settled(stored, now)
    if now < stored.name_fixed_until:
        wait = time_left(stored.name_fixed_until - now)
        raise Refusal(
            ErrorCode.NOT_ALLOWED, f"a moderator gave you this name, so you can change it in {wait}"
        )
    if len(lately := [at for at in stored.renamed_at if now < at + _DAY_MS]) >= _RENAMES_A_DAY:
        raise Refusal(ErrorCode.LIMIT, f"you can change your name {_RENAMES_A_DAY} times a day")
    return replace(stored, name=name, renamed_at=(*lately, now))


def require_may_leave(stored: StoredPlayer, now: int) -> None:
    """Or a muted player could delete themselves, and take the same name again with a voice."""
    require_settled(stored, now)
    if mute := in_force(stored.mute, now):
        when = "a moderator lifts it" if mute.until is None else f"it ends, in {time_left(mute.until - now)}"
        advice = f"wait until {when}, or ask the server's operator to erase you"
        raise Refusal(ErrorCode.MUTED, f"you cannot delete yourself during a mute; {advice}")


def require_settled(stored: StoredPlayer, now: int) -> None:
    """Or whoever made a recovery link could use it to erase a player, or to take their name."""
    if stored.recovered_at is not None and (wait := stored.recovered_at + 7 * _DAY_MS - now) > 0:
        raise Refusal(
            ErrorCode.NOT_ALLOWED,
            f"this name has just been recovered, so it can be changed or deleted only in {time_left(wait)}",
        )


def signed_out(stored: StoredPlayer, device: str) -> StoredPlayer:
    """A pairing code ends too, since that device may have asked for it."""
    if len(others := tuple(each for each in stored.devices if each.id != device)) == len(stored.devices):
        raise Refusal(ErrorCode.NOT_FOUND, "you have no such device")
    return replace(stored, devices=others, pairing_hash=None)


def with_block(stored: StoredPlayer, player: str, *, blocked: bool) -> StoredPlayer:
    others = tuple(each for each in stored.blocked if each != player)
    if blocked and len(others) >= _MOST_BLOCKED:
        raise Refusal(ErrorCode.LIMIT, f"you can block {_MOST_BLOCKED} players")
    return replace(stored, blocked=(*others, player) if blocked else others)


def require_same_password(now: StoredPlayer, checked: StoredPlayer) -> None:
    """It may have been changed while the old one was being checked."""
    if now.password_hash != checked.password_hash:
        raise Refusal(ErrorCode.BAD_PASSWORD, "the password has just been changed")
