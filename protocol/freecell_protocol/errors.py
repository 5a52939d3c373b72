"""How the server says no: error codes and close codes."""

from enum import IntEnum, StrEnum

__all__ = ["CloseCode", "ErrorCode", "Refusal"]


class ErrorCode(StrEnum):
    """Why a request or an action was refused. A client should expect codes that it does not know."""

    MALFORMED = "malformed"
    """The message is not msgpack, has an unknown `t`, or has a field of the wrong type or range."""
    UNEXPECTED = "unexpected"
    """The message makes no sense on this connection now, such as `ready` before `join`."""
    BAD_NAME = "bad_name"
    """The name is empty, too long, or holds characters that cannot be shown."""
    NAME_TAKEN = "name_taken"
    """Another player has this name, in some case or Unicode form, or one that looks like it."""
    BAD_TOKEN = "bad_token"
    """No player has this token."""
    BANNED = "banned"
    """This player is banned. The message says why, and until when."""
    MUTED = "muted"
    """A moderator has muted this player. The message says why, and until when."""
    BAD_PASSWORD = "bad_password"
    """The password is wrong, or a new one is too short or too easy."""
    NEEDS_INVITATION = "needs_invitation"
    """Sign-up is by invitation, and the `hello` had no code that works."""
    NOT_MODERATOR = "not_moderator"
    """Only a moderator, or only the owner, can do this."""
    BAD_KEY = "bad_key"
    """This is not the room's caster key, or not a claim key or a pairing code that can be used."""
    NO_NAME = "no_name"
    """This needs a player, and the `hello` named none."""
    NOT_FOUND = "not_found"
    """There is no such room, seat, player, tournament, trial, entrant or match."""
    WRONG_PHASE = "wrong_phase"
    """The room's phase, or the racer's status, does not allow this."""
    ROOM_FULL = "room_full"
    """Every seat, or every place in the tournament, is taken."""
    REMOVED = "removed"
    """The host or an organiser removed this player."""
    NOT_HOST = "not_host"
    """Only the host can do this."""
    NOT_ORGANISER = "not_organiser"
    """Only an organiser of the tournament or the trial can do this."""
    NOT_ENTERED = "not_entered"
    """Only an entrant of the tournament, or someone invited to the trial, can do this."""
    BAD_ROSTER = "bad_roster"
    """The roster cannot be read, or names someone twice."""
    STALE = "stale"
    """The tournament has moved on since the preview. Preview it again."""
    NOT_SEATED = "not_seated"
    """Only a racer can do this."""
    STILL_RACING = "still_racing"
    """Someone who is still racing cannot watch that race."""
    NOT_ALLOWED = "not_allowed"
    """The room's settings, or its seal, forbid this."""
    REPLACED = "replaced"
    """A newer connection holds the seat."""
    ILLEGAL_MOVE = "illegal_move"
    """The rules of FreeCell forbid the action."""
    OUT_OF_ORDER = "out_of_order"
    """The action's number skips one."""
    NO_SOLUTION = "no_solution"
    """A bot cannot be seated, because the solver found no win for the deal."""
    LIMIT = "limit"
    """One of the server's limits was reached. The message names it."""
    UNAVAILABLE = "unavailable"
    """The server cannot do this at present. Try again shortly."""
    INTERNAL = "internal"
    """A fault in the server. Its log has the details."""


class CloseCode(IntEnum):
    """Why the server closed a connection. After any other code, or none, reconnect with a backoff."""

    NOT_BINARY = 1003
    """A text frame arrived. Do not reconnect."""
    TOO_BIG = 1009
    """A message was over the size limit. Do not reconnect."""
    RECONNECT = 1012
    """The server is stopping, or the room must be read again. Reconnect."""
    REPLACED = 4001
    """A newer connection took the seat. Do not reconnect unless the player asks to."""
    FLOOD = 4002
    """Too many messages. Reconnect only after a pause."""
    NO_HELLO = 4003
    """No `hello` was accepted within 10 seconds."""


class Refusal(Exception):
    """The server will not do this. `str()` of it is a sentence to show to a person."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
