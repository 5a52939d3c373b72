"""Correcting a result or having a match replayed, and working out exactly what that voids."""

import hmac
from functools import reduce
from typing import NamedTuple

from freecell_protocol import to_server
from freecell_protocol.errors import ErrorCode, Refusal

from . import events as ev
from .entries import require_phase
from .evolve import evolve
from .progress import next_steps
from .state import Match, Tournament


class Amendment(NamedTuple):
    events: list[ev.Event]
    voids: list[str]
    """The other matches that lose a game or a result, even a result that came without play."""

    @property
    def reopens(self) -> bool:
        return any(isinstance(event, ev.Reopened) for event in self.events)


def find_match(t: Tournament, match_id: str) -> Match:
    match = t.matches.get(match_id.strip().upper())
    if match is None or (match.placing is not None and match.how is None):
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no match {match_id!a}")
    return match


def amend(t: Tournament, request: to_server.Amend, now: int) -> Amendment:
    """What carrying the request out comes to. Raises Refusal."""
    require_phase(t, "running", "finished")
    match = find_match(t, request.match)
    if len(match.seated) <= match.pairing.advance:
        why = "its players are not known yet" if match.players is None else "it is a bye"
        raise Refusal(ErrorCode.WRONG_PHASE, f"{match.id} has no result to change: {why}")
    placing = _placing(t, match, request)
    reset = _downstream(t, match, placing)
    voided = [match, *reset] if placing is None else reset
    events: list[ev.Event] = []
    if voided:
        live = tuple(game.race for each in voided if (game := each.live_game) is not None)
        events.append(ev.Voided(now, tuple(each.id for each in voided), live))
    events += [ev.Overruled(now, game.race, None) for each in voided for game in each.games]
    if placing is not None:
        events += _corrections(match, placing, request.draw, now)
        events.append(ev.MatchDecided(now, match.id, placing, "organiser", request.draw))
    if t.phase == "finished":
        events += _after_the_end(reduce(evolve, events, t))
    return Amendment(events, [each.id for each in reset if each.games or each.how is not None])


def _placing(t: Tournament, match: Match, request: to_server.Amend) -> tuple[int, ...] | None:
    if request.draw:
        if not t.is_league or request.order is not None:
            raise Refusal(
                ErrorCode.MALFORMED, "a draw has no winner, and is only for a round robin or a Swiss"
            )
        return tuple(match.seated)
    if request.order is None:
        return None
    named = request.order
    if not named or len(set(named)) < len(named) or not set(named) <= set(match.seated):
        raise Refusal(ErrorCode.MALFORMED, f"name the winner, or the order, from the players of {match.id}")
    if match.placing is None and len(named) < match.pairing.advance:
        raise Refusal(ErrorCode.MALFORMED, f"name the {match.pairing.advance} who go on from {match.id}")
    rest = match.placing or () if match.pairing.stage == "heat" else match.seated
    return (*named, *(player for player in rest if player not in named))


def _corrections(match: Match, placing: tuple[int, ...], draw: bool, now: int) -> list[ev.Event]:
    """The game that decided a match takes the organiser's order. To award an undecided one corrects none."""
    deciding = match.games if match.pairing.stage == "heat" else match.games[-1:]
    events: list[ev.Event] = []
    for game in deciding if match.placing is not None else ():
        order = [player for player in dict.fromkeys((*placing, *game.players)) if player in game.players]
        places = {seat: 1 if draw else order.index(player) + 1 for seat, player in enumerate(game.players)}
        if game.started or game.places is None:  # Its room's report may still be on its way.
            events.append(ev.Overruled(now, game.race, places))
    return events


def _downstream(t: Tournament, match: Match, placing: tuple[int, ...] | None) -> list[Match]:
    """The filled matches that would have other players. A league's later rounds depend on nothing."""
    before = match.placing or ()
    reset: dict[str, Match] = {}

    def changes(source: ev.Source) -> bool:
        if source.match != match.id:
            return source.match in reset
        return (
            placing is None
            or placing[source.place : source.place + 1] != before[source.place : source.place + 1]
        )

    for later in t.matches.values():
        if later.players is not None and any(map(changes, later.pairing.sources)):
            reset[later.id] = later
    return list(reset.values())


def _after_the_end(t: Tournament) -> list[ev.Event]:
    """Finish again with the new result or, if it calls for more games, go on under a new secret seed."""
    events: list[ev.Event] = []
    while not events or not isinstance(events[-1], ev.Finished):
        steps = list(next_steps(t))
        if any(isinstance(step, ev.GameBooked) for step in steps):
            seed = hmac.new(t.claim_secret.encode(), f"seed after {t.seed}".encode(), "sha256").hexdigest()[
                :32
            ]
            return [ev.Reopened(t.at, seed)]
        t = reduce(evolve, steps, t)
        events += steps
    return events
