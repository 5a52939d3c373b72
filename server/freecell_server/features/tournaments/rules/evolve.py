"""Folding events into the state. Nothing here judges."""

from msgspec.structs import replace

from . import events as ev
from .shared_map import SharedMap
from .state import Entrant, Game, Match, Tournament


def begin(event: ev.Event) -> Tournament:
    if not isinstance(event, ev.Created):
        raise ValueError("a tournament's log begins with its creation")
    return Tournament(
        code=event.code,
        settings=event.settings,
        capacity=event.capacity,
        seed=event.seed,
        claim_secret=event.claim_secret,
        caster_hash=event.caster_hash,
        action_limit=event.action_limit,
        edition=event.edition,
        organisers=(event.creator,),
        created_at=event.at,
        stepped=event.stepped,
        starts_at=event.settings.starts_at,
        at=event.at,
        series=event.series,
        next_stage=event.next_stage,
        group_stage=event.group_stage,
    )


def evolve(t: Tournament, event: ev.Event) -> Tournament:
    t = replace(t, seq=t.seq + 1, at=event.at)
    if isinstance(event, ev.GameEnded) and t.notices:
        t = replace(t, notices={each: act for each, act in t.notices.items() if each not in event.places})
    if isinstance(event, ev.MatchEvent):
        return replace(t, matches=t.matches | {event.match: _change_match(t, t.matches[event.match], event)})
    if isinstance(event, ev.EntrantEvent):
        return _change_entrant(t, t.entrants[event.entrant], event)
    match event:
        case ev.Entered():
            entrant = Entrant(event.entrant, event.name_digest, event.player, event.bot, event.label)
            seeds = (*t.seeds, entrant.id) if t.is_signing_up else t.seeds
            return replace(t, entrants=t.entrants | {entrant.id: entrant}, seeds=seeds)
        case ev.Edited():
            reseeded = t.reseeded and event.settings.seeding == t.settings.seeding
            return replace(t, settings=event.settings, capacity=event.capacity, reseeded=reseeded)
        case ev.Described():
            return replace(t, settings=replace(t.settings, description=event.text))
        case ev.Invited():
            changed = set(event.players)
            kept = tuple(player for player in t.invited if player not in changed)
            return replace(t, invited=(*kept, *event.players) if event.invited else kept)
        case ev.SourceNoted():
            return replace(t, source=event, source_changes=t.source_changes + 1)
        case ev.CheckInOpened():
            return replace(t, phase="check_in")
        case ev.Reseeded():
            return replace(t, seeds=event.order, reseeded=True)
        case ev.RatingsNoted():
            noted = {each: replace(t.entrants[each], rating=rating) for each, rating in event.ratings.items()}
            return replace(t, entrants=t.entrants | noted)
        case ev.Overruled():
            return t
        case ev.Struck():
            return replace(t, struck=t.struck | {event.race: event})
        case ev.Unlisted():
            return replace(
                t, unlisted=event.unlisted, settings=replace(t.settings, public=not event.unlisted)
            )
        case ev.ClockSet():
            return replace(t, stepped=event.stepped)
        case ev.Rescheduled():
            missed = event.starts_at is None and t.starts_at is not None and t.starts_at <= t.at
            return replace(t, starts_at=event.starts_at, start_missed=missed)
        case ev.Began():
            return replace(t, phase="running", starts_at=event.at, seeds=event.seeds, groups=event.groups)
        case ev.RoundsSet():
            return replace(t, rounds=event.rounds, rounds_planned=t.rounds_planned or event.rounds)
        case ev.Drawn():
            drawn = {each.id: Match(each, t.next_attempts.get(each.id, 1)) for each in event.pairings}
            return replace(t, matches=t.matches | drawn)
        case ev.Unpaired():
            attempts = {each: t.matches[each].attempt for each in event.matches}
            left: SharedMap[Match] = SharedMap()
            left |= {match.id: match for match in t.matches.values() if match.id not in attempts}
            return replace(t, matches=left, next_attempts=t.next_attempts | attempts)
        case ev.Voided():
            voided = ((t.matches[each], event.kept.get(each, 0)) for each in event.matches)
            fresh = {m.id: Match(m.pairing, m.attempt + 1, kept=m.games[:kept]) for m, kept in voided}
            return replace(t, matches=t.matches | fresh)
        case ev.Paused():
            return _reset_deadlines(replace(t, paused=event.paused, pause_seq=t.seq))
        case ev.Appointed():
            others = tuple(player for player in t.organisers if player != event.player)
            return replace(t, organisers=(*others, event.player) if event.organiser else others)
        case ev.Audited():
            return replace(
                t, audit=(*t.audit, event), notices=t.notices | dict.fromkeys(event.affected, event)
            )
        case ev.Finished():
            t = replace(t, finishes=t.finishes + 1)
            return replace(
                t, phase="finished", paused=False, places=event.places, ended_at=t.ended_at or t.at
            )
        case ev.Reopened():
            earlier = (*t.earlier_seeds, t.seed)
            return replace(
                t, phase="running", seed=event.seed, earlier_seeds=earlier, places={}, ended_at=None
            )
        case ev.Cancelled():
            return replace(t, phase="cancelled", paused=False, ended_at=t.at)
        case ev.Created():
            raise ValueError("a tournament is created once")


def _change_entrant(t: Tournament, entrant: Entrant, event: ev.EntrantEvent) -> Tournament:
    match event:
        case ev.Claimed():
            entrant = replace(entrant, player=event.player, bot=event.bot, key_used=True)
        case ev.Released():
            t = replace(t, releases=t.releases | {entrant.player: t.releases.get(entrant.player, 0) + 1})
            entrant = replace(entrant, player=None, bot=False, key_used=False, checked_in=False, rating=None)
        case ev.Reissued():
            entrant = replace(entrant, issue=entrant.issue + 1, key_used=False)
        case ev.Qualified():
            entrant = replace(entrant, qualified=None if event.place is None else (event.place, event.group))
        case ev.CheckedIn():
            entrant = replace(entrant, checked_in=True)
        case ev.Dropped():
            if event.barred and entrant.player is not None:
                t = replace(t, barred=t.barred | {entrant.player})
            entrant = replace(entrant, status=event.why, barred=event.barred)
            if event.why == "removed":
                entrant = replace(entrant, listed_at=(*t.seeds, entrant.id).index(entrant.id))
                t = replace(t, seeds=tuple(each for each in t.seeds if each != entrant.id))
        case ev.Reinstated() | ev.SeededLate():
            if entrant.barred:
                t = replace(t, barred=t.barred - {entrant.player})
            if entrant.id not in t.seeds:
                at = entrant.listed_at if t.is_signing_up else len(t.seeds)
                t = replace(t, seeds=(*t.seeds[:at], entrant.id, *t.seeds[at:]))
            entrant = replace(entrant, status="in", barred=False)
    return replace(t, entrants=t.entrants | {entrant.id: entrant})


def _change_match(t: Tournament, match: Match, event: ev.MatchEvent) -> Match:
    match event:
        case ev.MatchFilled():
            return replace(match, players=event.players, games=match.kept, kept=())
        case ev.GameBooked():
            return replace(match, games=(*match.games, Game(event.race, event.players)))
        case ev.RoomOpened():
            return _change_game(match, opened=True, no_show_at=_fresh_deadline(t))
        case ev.GameBegan():
            return _change_game(match, begun=True, begun_at=event.at)
        case ev.Extended():
            return _change_game(match, no_show_at=event.no_show_at)
        case ev.GameEnded():
            return _change_game(
                match,
                started=event.started,
                places=event.places,
                interrupted=event.interrupted,
                times=event.times,
            )
        case ev.MatchDecided():
            return replace(
                match,
                placing=event.placing,
                how=event.how,
                decided_at=event.at,
                draw=event.draw,
                onward=event.onward or event.placing,
                without=frozenset(player for player in match.seated if not t.is_in(player)),
                games_over=sum(game.places is not None for game in match.games),
            )


def _change_game(match: Match, **changes: object) -> Match:
    return replace(match, games=(*match.games[:-1], replace(match.games[-1], **changes)))


def _reset_deadlines(t: Tournament) -> Tournament:
    waiting = {}
    for match, game in t.live_games():
        if game.opened:
            left = game.left_at_pause if game.no_show_at is None else game.no_show_at - t.at
            waiting[match.id] = _change_game(match, no_show_at=_fresh_deadline(t, left), left_at_pause=left)
    return replace(t, matches=t.matches | waiting)


def _fresh_deadline(t: Tournament, at_least_ms: int = 0) -> int | None:
    return None if t.paused else t.at + max(t.settings.no_show * 1000, at_least_ms)
