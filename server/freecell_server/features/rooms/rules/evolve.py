"""Folding events into the state. Nothing here judges: an event is something that happened."""

from msgspec.structs import replace

from freecell_protocol.engine import Game
from freecell_protocol.engine.game import advance
from freecell_protocol.rooms import EndReason

from . import events as ev
from .state import Race, RacerState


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
    policy = policy_of(event)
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
        score=event.score,
        policy=policy,
        no_show_at=event.roll_call_at,
        closes_at=policy.closes_at,
        sealed=policy.seal != "none",
        fastest_pace_ms=event.fastest_pace_ms,
        is_retry=event.is_retry,
    )
    for seat, reserved in enumerate(event.fixture.seats if event.fixture else ()):
        race = _seat(race, seat, reserved.holder(seat), label=reserved.label, bot=reserved.bot)
    return race


def evolve(race: Race, event: ev.Event) -> Race:
    seq = race.seq + 1
    if isinstance(event, ev.Acted):
        racers = race.racers.copy()
        racers[event.seat] = _after_action(racers[event.seat], event, seq)
        return replace(race, seq=seq, at=event.at, racers=racers)
    race = replace(race, seq=seq, at=event.at)
    if isinstance(event, ev.SeatEvent):
        racer = _change_racer(race.racers[event.seat], event)
        if isinstance(event, ev.Claimed) and race.started:
            racer = replace(racer, arrived=True)
        if isinstance(event, ev.Claimed | ev.Readied):
            race = _count_change(race, racer.player)
        return replace(race, racers=race.racers | {event.seat: racer})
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
            barred = race.barred | {race.racers[event.seat].player} if event.removed else race.barred
            others = {seat: each for seat, each in race.racers.items() if seat != event.seat}
            return replace(race, racers=others, barred=barred)
        case ev.HostChanged():
            return replace(race, host=event.host)
        case ev.CountdownBegan():
            # A host who starts early has settled for the racers who are there.
            wanted = race.settings.min_racers if race.settings.start == "ready" else 1
            quorum = min(wanted, len(race.racers))
            return replace(race, phase="countdown", starts_at=event.starts_at, quorum=quorum)
        case ev.CountdownStopped():
            return replace(race, phase="open", starts_at=None, interrupted=False)
        case ev.Started():
            racing = {seat: replace(racer, status="racing") for seat, racer in race.racers.items()}
            return replace(race, phase="running", started=True, racers=racing)
        case ev.Finished():
            return _end(replace(race, phase="finished", unrated=event.unrated), event.reason, event.places)
        case ev.Cancelled():
            return _end(replace(race, phase="cancelled"), event.reason, {})
        case ev.RematchOpened():
            return replace(race, rematch=event.code)
        case ev.Steered():
            # This deadline may have been set after an outage, which then adds nothing to a full wait.
            short_by = event.at + (race.policy.arrive_ms or 0) - (event.no_show_at or 0)
            lost_ms = max(0, min(race.lost_ms, short_by))
            return replace(race, steered=event.version, no_show_at=event.no_show_at, lost_ms=lost_ms)
        case ev.CloseMoved():
            return replace(race, steered=event.version, closes_at=event.closes_at)
        case ev.Unsealed():
            return replace(race, sealed=False)
        case ev.Listed():
            return replace(race, settings=replace(race.settings, public=event.public))
        case ev.Interrupted():
            if race.starts_at is not None and race.starts_at < event.ended:
                race = replace(race, interrupted=True)
            return replace(race, outage_ended=event.ended, lost_ms=race.lost_ms + event.ended - event.began)
        case ev.Opened():
            raise ValueError("a race opens once")


def _count_change(race: Race, player: str) -> Race:
    return replace(race, changes=race.changes | {player: race.changes.get(player, 0) + 1})


def _seat(race: Race, seat: int, player: str, **details: object) -> Race:
    racer = replace(RacerState(seat=seat, player=player, game=race.opening), **details)
    return replace(race, racers=race.racers | {seat: racer}, next_seat=seat + 1)


def _after_action(racer: RacerState, event: ev.Acted, seq: int) -> RacerState:
    game, reached_at = advance(racer.game, event.action, event.steps), racer.reached_at
    if (home := game.board.cards_home) > len(reached_at):
        reached_at += (event.at,) * (home - len(reached_at))
    return replace(
        racer,
        game=game,
        cards_home=home,
        returned=home != racer.cards_home and home <= len(racer.reached_at),
        moves=racer.moves + 1,
        timeline=(seq, event, racer.timeline),
        reached_at=reached_at,
    )


def _change_racer(racer: RacerState, event: ev.SeatEvent) -> RacerState:
    match event:
        case ev.Claimed():
            return replace(racer, client=event.client, claim=racer.claim + 1)
        case ev.Reassigned():
            return replace(racer, player=event.player, bot=event.bot, client="", claim=racer.claim + 1)
        case ev.Readied():
            return replace(racer, ready=event.ready)
        case ev.Arrived():
            return replace(racer, arrived=True)
        case ev.Hinted():
            return replace(racer, hints=racer.hints + 1, hinted=racer.hinted | {event.position})
        case ev.Won():
            return replace(racer, status="finished", won_at=event.at)
        case ev.Forfeited():
            return replace(racer, status="forfeited", out_at=event.at)
        case ev.Stopped():
            return replace(racer, status="unfinished", out_at=event.at)
        case ev.Disqualified():
            return replace(racer, status="disqualified", won_at=None, out_at=racer.out_at or event.at)


def _end(race: Race, reason: EndReason, places: dict[int, int]) -> Race:
    racers = {}
    for seat, racer in race.racers.items():
        status = "unfinished" if racer.status == "racing" else racer.status
        racers[seat] = replace(racer, place=places.get(seat), status=status)
    return replace(race, racers=racers, ended_at=race.at, end_reason=reason)
