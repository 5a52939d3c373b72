"""Who may see which cards. Snapshots, diffs, resumes, HTTP reads and exports all ask here.

Everyone plays the same deal, so a rival's moves are the answer key.
"""

from collections.abc import Mapping
from typing import NamedTuple

from freecell_protocol.engine import Board, Game
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Boards
from freecell_server.steps import Steps

from .events import Acted
from .state import Race, RacerState


class Sight(NamedTuple):
    boards: Boards
    own_seat: int | None = None
    """A board that is live although the others are not."""

    def is_live(self, seat: int) -> bool:
        return self.boards == "live" or seat == self.own_seat


def sight(race: Race, player: str | None = None, *, caster: bool = False) -> Sight:
    """What `player`, or a stranger, may see. `caster` says that they hold the room's caster key."""
    if not race.started:
        return Sight("none")
    racer = race.racer_of(player)
    own_seat = None if racer is None else racer.seat
    if race.sealed:
        return Sight("none", own_seat)
    if race.is_over or (racer is not None and race.settings.rivals == "boards"):
        return Sight("live")
    if racer is not None and racer.status == "racing":
        return Sight("none", own_seat)
    delay = race.policy.spectator_delay
    if caster or delay == 0:
        return Sight("live")
    return Sight("none" if delay is None else "delayed", own_seat)


def require_entry(race: Race, player: str | None) -> None:
    """Raises a Refusal for anyone but its racers while a room is sealed."""
    if race.racer_of(player) is None:
        require_unsealed(race)


def require_report(race: Race, player: str | None) -> None:
    """Raises a Refusal if they may not even know how the race stands."""
    if race.policy.seal == "all":
        require_entry(race, player)


def require_unsealed(race: Race) -> None:
    if race.sealed and race.policy.parent is not None:
        raise Refusal(
            ErrorCode.NOT_ALLOWED, f"this race is sealed until its {race.policy.parent.kind} closes"
        )


def require_not_racing(race: Race, player: str | None) -> None:
    """Raises a Refusal for someone who is still racing, since a spectator may see more than they may."""
    if (racer := race.racer_of(player)) is not None and racer.status == "racing":
        raise Refusal(ErrorCode.STILL_RACING, "you are racing in this room, so you cannot watch it")


def is_contending(race: Race, player: str | None) -> bool:
    """Whether they are racing here, or are about to."""
    racer = race.racer_of(player)
    return racer is not None and not race.is_over and racer.status in ("waiting", "racing")


def analysis_sight(race: Race, player: str | None, *, caster: bool) -> Sight:
    """The boards whose analysis they may see. A racer gets none, even of their own board."""
    is_barred = race.sealed or is_contending(race, player)
    return Sight("none") if is_barred else sight(race, player, caster=caster)


def require_moves(race: Race, seen: Sight) -> None:
    """Raises a Refusal if a reader with this sight may see no moves."""
    require_unsealed(race)
    if not race.started:
        raise Refusal(ErrorCode.WRONG_PHASE, "the race has not started, so it has no moves")
    if seen == Sight("none"):
        raise Refusal(ErrorCode.NOT_ALLOWED, "this room shows its moves only after the race")


def seen_until(race: Race, seen: Sight, now: int) -> int:
    """The time at which others' boards stand, for this viewer."""
    return now - (race.policy.spectator_delay or 0) * 1000 if seen.boards == "delayed" else now


def horizon(race: Race, seen: Sight, now: int) -> Steps[int]:
    """The `seq` up to which this viewer may see others' actions."""
    if seen.boards != "delayed":
        return race.seq if seen.boards == "live" else 0
    latest, cutoff = 0, seen_until(race, seen, now)
    for racer in race.racers.values():
        latest = max(latest, next((seq for seq, acted in racer.newest_first() if acted.at <= cutoff), 0))
        yield
    return latest


def visible_deal(race: Race) -> int | None:
    return race.deal if race.started and not race.sealed else race.settings.deal


def visible_opening(race: Race, seen: Sight) -> Board | None:
    """The cards as they were dealt, for a racer who is not told the deal's number."""
    return race.opening.board if race.sealed and seen.own_seat is not None else None


def visible_actions(race: Race, racer: RacerState, seen: Sight, now: int) -> list[Acted] | None:
    """The racer's actions that may be shown, or None if their board may not be shown at all."""
    if seen.is_live(racer.seat):
        return racer.history()
    cutoff = seen_until(race, seen, now)
    return [acted for acted in racer.history() if acted.at <= cutoff] if seen.boards == "delayed" else None


def visible_game(race: Race, racer: RacerState, seen: Sight, delayed: Mapping[int, Game]) -> Game | None:
    """The racer's game as far as it may be shown. `delayed` has the games that delayed viewers see."""
    if seen.is_live(racer.seat):
        return racer.game
    return delayed.get(racer.seat, race.opening) if seen.boards == "delayed" else None
