"""A line of the moderators' log, and who may do what to whom."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from freecell_protocol.community import Role
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.moderation import LineRef, PlaceKind
from freecell_protocol.text import plain

OPERATOR = ""
"""In place of a player's id, for whoever has the server's shell."""

_LONGEST_REASON = 500
_FINAL = ("call_off", "undo", "appoint", "erase", "link")
_RANKS: dict[Role, int] = {"player": 0, "trusted": 0, "moderator": 1, "owner": 2}


class Act(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """It is stored for good. It names players by id, so that it follows their renaming and erasure."""

    id: str
    at: int
    by: str
    kind: str
    reason: str
    verb: str = ""
    player: str | None = None
    details: str = ""
    """It reads as `verb`, the player's name, and this."""
    affected: tuple[str, ...] = ()
    """The others whom it was used on, such as a race's racers."""
    place: tuple[PlaceKind, str] | None = None
    line: LineRef | None = None
    until: int | None = None
    """When it runs out by itself."""
    earlier: dict[str, str] = {}
    later: dict[str, str] = {}
    """What it changed, for its undoing."""
    report: str | None = None
    undone: bool = False

    @property
    def targets(self) -> tuple[str, ...]:
        return (*filter(None, [self.player]), *self.affected)

    @property
    def shields(self) -> tuple[str, ...]:
        """The targets whose rank matters. Of an event only its creator's does, who can appoint anyone."""
        return self.targets[:1] if self.place and self.place[0] != "room" else self.targets

    def text(self, name: str) -> str:
        return " ".join(filter(None, [self.verb, name])) + self.details


def checked_reason(text: str) -> str:
    if not 0 < len(reason := plain(text)) <= _LONGEST_REASON:
        raise Refusal(ErrorCode.MALFORMED, f"give a reason of 1 to {_LONGEST_REASON} characters")
    return reason


def _rank(roles: Mapping[str, Role], player: str) -> int:
    return len(_RANKS) if player == OPERATOR else _RANKS[roles.get(player, "player")]


def may_act_on(roles: Mapping[str, Role], by: str, targets: Iterable[str]) -> bool:
    """A moderator acts on players, and the owner on anyone, themselves included."""
    own = _rank(roles, by)
    return own >= _RANKS["owner"] or (own > 0 and all(_rank(roles, each) < own for each in targets))


def require_may_act_on(roles: Mapping[str, Role], by: str, targets: Iterable[str]) -> None:
    if not may_act_on(roles, by, targets):
        raise Refusal(
            ErrorCode.NOT_ALLOWED, "that concerns a moderator or the owner, so only the owner can do it"
        )


def why_not_undone(roles: Mapping[str, Role], by: str, act: Act, now: int) -> Refusal | None:
    if act.kind in _FINAL:
        return Refusal(ErrorCode.NOT_ALLOWED, "that act cannot be undone")
    if act.undone or (act.until is not None and act.until <= now):
        return Refusal(ErrorCode.WRONG_PHASE, "that act is no longer in force")
    is_the_owners = _rank(roles, act.by) >= _RANKS["owner"] or act.kind in ("set_role", "set_community")
    if _rank(roles, by) < _RANKS["owner"] and (is_the_owners or not may_act_on(roles, by, act.shields)):
        return Refusal(ErrorCode.NOT_ALLOWED, "only the owner can undo that act")
    return None
