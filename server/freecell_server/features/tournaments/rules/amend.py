"""Correcting a result, having a match replayed or reinstating a player, and exactly what that voids."""

import hmac
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from freecell_protocol import to_server
from freecell_protocol.errors import ErrorCode, Refusal

from . import entries
from . import events as ev
from .entries import require_phase
from .evolve import evolve
from .progress import next_steps
from .state import Match, Tournament


class Amendment(NamedTuple):
    events: list[ev.Event]
    voids: list[str]
    """The other matches that lose a game or a result, even a result that came without play."""
    after: Tournament
    """The tournament once all that follows without play has followed."""

    @property
    def reopens(self) -> bool:
        return any(isinstance(event, ev.Reopened) for event in self.events)


def find_match(t: Tournament, match_id: str) -> Match:
    match = t.matches.get(match_id.strip().upper())
    if match is None or (match.placing is not None and match.how is None):
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no match {match_id!a}")
    return match


def amend(t: Tournament, request: to_server.Amend | to_server.Reinstate, now: int) -> Amendment:
    """What carrying the request out comes to. Raises Refusal."""
    if isinstance(request, to_server.Reinstate):
        events, others = _reinstate(t, request.entrant, now)
    else:
        events, others = _change_result(t, request, now)
    after, following = _settle(reduce(evolve, events, t))
    if t.phase == "finished":
        if following and isinstance(following[-1], ev.Finished):
            events += following
        else:
            seed = hmac.new(t.claim_secret.encode(), f"seed after {t.seed}".encode(), "sha256")
            events.append(ev.Reopened(now, seed.hexdigest()[:32]))
            after = evolve(after, events[-1])
    return Amendment(events, [each.id for each in others if _shows_a_result(each)], after)


def _change_result(t: Tournament, request: to_server.Amend, now: int) -> tuple[list[ev.Event], list[Match]]:
    require_phase(t, "running", "finished")
    match = find_match(t, request.match)
    if len(match.seated) <= match.pairing.advance:
        why = "its players are not known yet" if match.players is None else "it is a bye"
        raise Refusal(ErrorCode.WRONG_PHASE, f"{match.id} has no result to change: {why}")
    if (placing := _placing(t, match, request)) is None:
        reset = _downstream(t, {match.id: None})
        return _void([match, *reset], now, {}), reset
    onward = _onward(t, match, placing)
    reset = _downstream(t, {match.id: onward or placing})
    decided = ev.MatchDecided(now, match.id, placing, "organiser", request.draw, onward)
    return [*_void(reset, now, {}), *_corrections(match, placing, request.draw, now), decided], reset


def _reinstate(t: Tournament, entrant: int, now: int) -> tuple[list[ev.Event], list[Match]]:
    events = entries.reinstate(t, entrant, now)
    unpaired = _paired_without(t, entrant)
    latest = unpaired[0].pairing.round - 1 if unpaired else t.rounds_drawn
    missed = [match for match in t.matches.values() if _cost_by_being_out(t, match, entrant, latest)]
    later = {each.id: each for each in _downstream(t, dict.fromkeys(match.id for match in missed))}
    voided = [*({each.id: each for each in missed} | later).values(), *unpaired]
    # Or a player who is behind in a match could withdraw, plead a slip, and start it again level.
    kept = {each.id: each.games_over for each in missed if each.how == "walkover" and each.id not in later}
    if t.rounds_planned is not None and t.rounds != t.rounds_planned:
        events.append(ev.RoundsSet(now, t.rounds_planned))
    events += _void(voided, now, kept)
    if unpaired:
        events.append(ev.Unpaired(now, tuple(each.id for each in unpaired)))
    return events, voided


def _paired_without(t: Tournament, entrant: int) -> list[Match]:
    """The last rounds of a Swiss that were paired while they were out, if nothing has happened in them."""
    if t.settings.format != "swiss" or t.edition < 2 or entrant not in t.seeds:
        return []

    def stands(match: Match) -> bool:
        has_begun = any(game.begun or game.places is not None for game in match.games)
        return has_begun or match.how == "organiser" or entrant in match.seated

    last = max((match.pairing.round for match in t.matches.values() if stands(match)), default=0)
    return [match for match in t.matches.values() if match.pairing.round > last]


def _cost_by_being_out(t: Tournament, match: Match, entrant: int, latest_round: int) -> bool:
    """An organiser's ruling stands, and so does a round of a Swiss on which a later one rests."""
    if match.placing is None:
        return entrant in match.seated and bool(match.games)
    is_past = t.settings.format == "swiss" and match.pairing.round < latest_round
    return entrant in match.without and match.how != "organiser" and not is_past


def _void(matches: list[Match], now: int, kept: dict[str, int]) -> list[ev.Event]:
    """`kept` has, by match, how many of its first games stand."""
    if not matches:
        return []
    live = tuple(game.race for each in matches for game in each.games if game.places is None)
    struck = (game for each in matches for game in each.games[kept.get(each.id, 0) :])
    voided = ev.Voided(now, tuple(each.id for each in matches), live, kept)
    return [voided, *(ev.Overruled(now, game.race, None) for game in struck)]


def _shows_a_result(match: Match) -> bool:
    """A bracket does not draw the byes of its first round."""
    pairing = match.pairing
    if pairing.round == 1 and pairing.stage in ("winners", "losers") and match.how == "bye":
        return False
    return bool(match.games) or match.how is not None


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


def _onward(t: Tournament, heat: Match, placing: tuple[int, ...]) -> tuple[int, ...] | None:
    """Once a heat has filled a later one, those who still go on keep the places that they took there."""
    before, through = heat.onward[: heat.pairing.advance], placing[: heat.pairing.advance]
    if heat.pairing.stage != "heat" or len(through) < len(before) or not _downstream(t, {heat.id: None}):
        return None
    newcomers = [player for player in through if player not in before]
    kept = [player if player in through else newcomers.pop(0) for player in before]
    return (*kept, *newcomers)


def _downstream(t: Tournament, changed: Mapping[str, tuple[int, ...] | None]) -> list[Match]:
    """The filled matches that would have other players. A league's later rounds depend on nothing.

    `changed` has, by match, who now goes on from it, or None if that is no longer known.
    """
    reset: dict[str, Match] = {}

    def changes(source: ev.Source) -> bool:
        if source.match is None or source.match not in changed:
            return source.match in reset
        onward = changed[source.match]
        return onward is None or next(iter(onward[source.place :]), None) != t.occupant(source)

    for later in t.matches.values():
        if later.players is not None and any(map(changes, later.pairing.sources)):
            reset[later.id] = later
    return list(reset.values())


def _settle(t: Tournament) -> tuple[Tournament, list[ev.Event]]:
    """Take every step that needs no game, up to the finish if that is reached."""
    events: list[ev.Event] = []
    while t.has_begun and (steps := [step for step in next_steps(t) if not isinstance(step, ev.GameBooked)]):
        t = reduce(evolve, steps, t)
        events += steps
        if isinstance(steps[-1], ev.Finished):
            break
    return t, events
