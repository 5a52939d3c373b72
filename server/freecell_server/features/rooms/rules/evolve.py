"""Folding events into the state. Nothing here judges: an event is something that happened."""

from msgspec.structs import replace

from freecell_protocol.engine import Game
from freecell_protocol.engine.game import advance
from freecell_protocol.rooms import EndReason

from . import events as ev
from .state import Entrant, Race


def policy_of(opened: ev.Opened) -> ev.Policy:
    """The three kinds of room that stored format 1 has are told apart here, and nowhere else."""
    delay = opened.settings.spectator_delay
    if opened.policy is not None:
        return opened.policy
    if (game := opened.fixture) is not None:
        parent = ev.Parent("tournament", game.tournament)
        return ev.Policy(delay, parent, "reserved", True, game.arrive_ms, game.duel, has_rematch=False)
    if opened.roll_call_at is not None:
        return ev.Policy(delay, ev.Parent("queue"), "matched", has_roll_call=True)
    return ev.Policy(delay)


def begin(event: ev.Event) -> Race:
    """The state after a log's first event."""
    if not isinstance(event, ev.Opened):
        raise ValueError("a race's log begins with its opening")
    race = Race(
        code=event.code,
        settings=event.settings,
        deal=event.deal,
        opening=Game.new(event.deal, event.settings.rules),
        caster_hash=event.caster_hash,
        action_limit=event.action_limit,
        idle_ms=event.idle_ms,
        host=event.host,
        edition=event.edition,
        stepped=event.stepped,
        barred=frozenset(event.barred),
        created_at=event.at,
        at=event.at,
        fixture=event.fixture,
        caster=event.caster,
        policy=policy_of(event),
        no_show_at=event.roll_call_at,
    )
    for seat, reserved in enumerate(event.fixture.seats if event.fixture else ()):
        race = _seat(race, seat, reserved.holder(seat), label=reserved.label, bot=reserved.bot)
    return race


def evolve(race: Race, event: ev.Event) -> Race:
    seq = race.seq + 1
    if isinstance(event, ev.Acted):
        entrants = race.entrants.copy()
        entrants[event.seat] = _after_action(entrants[event.seat], event, seq)
        return replace(race, seq=seq, at=event.at, entrants=entrants)
    race = replace(race, seq=seq, at=event.at)
    if isinstance(event, ev.SeatEvent):
        entrant = _change_entrant(race.entrants[event.seat], event)
        if isinstance(event, ev.Claimed) and race.started:
            entrant = replace(entrant, arrived=True)
        if isinstance(event, ev.Claimed | ev.Readied):
            race = _count_change(race, entrant.player)
        return replace(race, entrants=race.entrants | {event.seat: entrant})
    match event:
        case ev.Joined():
            race = _count_change(race, event.player)
            return _seat(race, event.seat, event.player, bot=event.bot, client=event.client)
        case ev.BotSeated():
            played = {"strength": event.strength, "label": event.label, "script": event.script}
            return _seat(race, event.seat, f"bot-{event.seat}", bot=True, ready=True, **played)
        case ev.GhostSeated():
            run = event.recording
            replayed = {"recording": run, "label": run.label, "script": run.script, "hints": run.hints}
            return _seat(race, event.seat, f"ghost-{event.seat}", ready=True, **replayed)
        case ev.Left():
            barred = race.barred | {race.entrants[event.seat].player} if event.removed else race.barred
            others = {seat: each for seat, each in race.entrants.items() if seat != event.seat}
            return replace(race, entrants=others, barred=barred)
        case ev.HostChanged():
            return replace(race, host=event.host)
        case ev.CountdownBegan():
            # A host who starts early has settled for the racers who are there.
            wanted = race.settings.min_racers if race.settings.start == "ready" else 1
            quorum = min(wanted, len(race.entrants))
            return replace(race, phase="countdown", starts_at=event.starts_at, quorum=quorum)
        case ev.CountdownStopped():
            return replace(race, phase="open", starts_at=None, interrupted=False)
        case ev.Started():
            racing = {seat: replace(entrant, status="racing") for seat, entrant in race.entrants.items()}
            return replace(race, phase="running", started=True, entrants=racing)
        case ev.Finished():
            return _end(replace(race, phase="finished", unrated=event.unrated), event.reason, event.places)
        case ev.Cancelled():
            return _end(replace(race, phase="cancelled"), event.reason, {})
        case ev.RematchOpened():
            return replace(race, rematch=event.code)
        case ev.Steered():
            return replace(race, steered=event.version, no_show_at=event.no_show_at)
        case ev.Interrupted():
            if race.starts_at is not None and race.starts_at < event.ended:
                race = replace(race, interrupted=True)
            return replace(race, outage_ended=event.ended, lost_ms=race.lost_ms + event.ended - event.began)
        case ev.Opened():
            raise ValueError("a race opens once")


def _count_change(race: Race, player: str) -> Race:
    return replace(race, changes=race.changes | {player: race.changes.get(player, 0) + 1})


def _seat(race: Race, seat: int, player: str, **details: object) -> Race:
    entrant = replace(Entrant(seat=seat, player=player, game=race.opening), **details)
    return replace(race, entrants=race.entrants | {seat: entrant}, next_seat=seat + 1)


def _after_action(entrant: Entrant, event: ev.Acted, seq: int) -> Entrant:
    game, reached_at = advance(entrant.game, event.action, event.steps), entrant.reached_at
    if (home := game.board.cards_home) > len(reached_at):
        reached_at += (event.at,) * (home - len(reached_at))
    return replace(
        entrant,
        game=game,
        cards_home=home,
        returned=home != entrant.cards_home and home <= len(entrant.reached_at),
        moves=entrant.moves + 1,
        timeline=(seq, event, entrant.timeline),
        reached_at=reached_at,
    )


def _change_entrant(entrant: Entrant, event: ev.SeatEvent) -> Entrant:
    match event:
        case ev.Claimed():
            return replace(entrant, client=event.client, claim=entrant.claim + 1)
        case ev.Reassigned():
            return replace(entrant, player=event.player, bot=event.bot, client="", claim=entrant.claim + 1)
        case ev.Readied():
            return replace(entrant, ready=event.ready)
        case ev.Arrived():
            return replace(entrant, arrived=True)
        case ev.Hinted():
            return replace(entrant, hints=entrant.hints + 1, hinted=entrant.hinted | {event.position})
        case ev.Won():
            return replace(entrant, status="finished", won_at=event.at)
        case ev.Forfeited():
            return replace(entrant, status="forfeited", out_at=event.at)
        case ev.Stopped():
            return replace(entrant, status="unfinished", out_at=event.at)
        case ev.Disqualified():
            return replace(entrant, status="disqualified", won_at=None, out_at=entrant.out_at or event.at)


def _end(race: Race, reason: EndReason, places: dict[int, int]) -> Race:
    entrants = {}
    for seat, entrant in race.entrants.items():
        status = "unfinished" if entrant.status == "racing" else entrant.status
        entrants[seat] = replace(entrant, place=places.get(seat), status=status)
    return replace(race, entrants=entrants, ended_at=race.at, end_reason=reason)
