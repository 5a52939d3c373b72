"""Who may invite whom to race, so that nobody can be pestered. Times are service time."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.online import InvitationsFrom, InvitationState

OPEN_MS = 2 * 60_000
KEPT_MS = 60 * 60_000
"""One that was not accepted counts against the limits below for this long."""

_AFTER_SILENCE_MS = 10 * 60_000
_MOST_SENT, _MOST_FROM_STRANGERS, _MOST_FROM_RIVALS = 20, 3, 12
"""Strangers have a count of their own, so that someone with many names cannot shut a player's friends out."""


class Invitation(Struct, frozen=True, array_like=True):
    """It is in the lists of both its players."""

    code: str
    by: str
    to: str
    at: int
    rated: bool
    are_rivals: bool
    state: InvitationState = "pending"

    def is_open(self, now: int) -> bool:
        return now < self.at + OPEN_MS

    def is_same(self, other: "Invitation") -> bool:
        return (self.code, self.by, self.to, self.at) == (other.code, other.by, other.to, other.at)


def kept(invitations: Iterable[Invitation], now: int) -> list[Invitation]:
    return [
        each for each in invitations if now < each.at + (OPEN_MS if each.state == "accepted" else KEPT_MS)
    ]


def is_repeat(new: Invitation, own: Iterable[Invitation]) -> bool:
    """Whether the sender has it pending already."""
    pending = (each for each in own if each.state == "pending" and each.is_open(new.at))
    return any((each.code, each.by, each.to) == (new.code, new.by, new.to) for each in pending)


def check(
    new: Invitation,
    name: str,
    takes: InvitationsFrom,
    own: Sequence[Invitation],
    theirs: Sequence[Invitation],
) -> None:
    """Raises a Refusal. `own` is the sender's list, and `name`, `takes` and `theirs` are the other's."""
    if takes == "nobody" or (takes == "rivals" and not new.are_rivals):
        raise Refusal(ErrorCode.NOT_ALLOWED, f"{name} is not taking invitations")
    received = [each for each in theirs if each.to == new.to and each.state != "accepted"]
    for earlier in (each for each in received if each.by == new.by):
        if earlier.state == "declined":
            raise Refusal(ErrorCode.LIMIT, f"{name} has declined, so you can ask again in an hour")
        if new.at < earlier.at + _AFTER_SILENCE_MS:
            raise Refusal(ErrorCode.LIMIT, f"{name} has not answered, so you can ask again in ten minutes")
    most = _MOST_FROM_RIVALS if new.are_rivals else _MOST_FROM_STRANGERS
    if sum(each.are_rivals == new.are_rivals for each in received) >= most:
        raise Refusal(ErrorCode.LIMIT, f"{name} has had enough invitations for now")
    if sum(each.by == new.by and each.state != "accepted" for each in own) >= _MOST_SENT:
        raise Refusal(ErrorCode.LIMIT, f"you can send {_MOST_SENT} invitations an hour that nobody accepts")
