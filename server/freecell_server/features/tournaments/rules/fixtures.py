"""What a tournament wants of its rooms. The two logs meet only through due work, which carries this over."""

from msgspec.structs import replace

from freecell_protocol.draw import deal_for
from freecell_protocol.rooms import Settings
from freecell_server.features.rooms.rules.commands import Steer
from freecell_server.features.rooms.rules.events import EDITION, Fixture, Opened, Reserved

from . import events as ev
from .state import Tournament


def rooms_affected(t: Tournament, event: ev.Event) -> list[str]:
    """The rooms that must be opened, changed or called off after `event`, which led to `t`.

    A pause changes every room and can come again and again, so one job sees to all of those.
    """
    match event:
        case ev.GameBooked() | ev.Extended() | ev.MatchDecided():
            return [game.race for game in t.matches[event.match].games[-1:] if game.places is None]
        case ev.Claimed() | ev.Released() | ev.Dropped():
            return [game.race for _, game in t.live_games() if event.entrant in game.players]
        case ev.Cancelled():
            return [game.race for _, game in t.live_games()]
        case ev.Voided():
            return list(event.live_races)
    return []


def opening(t: Tournament, race: str, now: int) -> Opened | None:
    """The first event of a room that is wanted. It waits for its first steer before it can start."""
    if (match := t.match_at(race)) is None or (game := match.live_game) is None or t.is_over:
        return None
    rules, duel = t.settings, match.pairing.stage != "heat"
    settings = Settings(
        public=False,
        supermove=rules.supermove,
        autoplay=rules.autoplay,
        undo=rules.undo,
        hints=rules.hints,
        time_limit=rules.time_limit,
        grace=0 if duel else rules.grace,
        countdown=rules.countdown,
        size=len(game.players),
        min_racers=2,
        spectator_delay=rules.spectator_delay,
        caster=rules.caster,
    )
    title = match.pairing.title
    if len(match.games) > 1 or (duel and rules.best_of > 1):
        title += f", game {len(match.games)}"
    seats = tuple(_reserved(t, entrant) for entrant in game.players)
    fixture = Fixture(t.code, rules.name, match.id, title, duel, rules.no_show * 1000, seats)
    deal, caster = deal_for(t.seed, race), t.organisers[0] if t.caster_hash else None
    opened = Opened(now, race, None, settings, deal, t.caster_hash, t.action_limit, 0, fixture, caster)
    return replace(opened, edition=EDITION, stepped=t.stepped)


def steer(t: Tournament, race: str) -> Steer:
    match = t.match_at(race)
    # To call off a game that a player walked out of would let them withdraw from a rated loss.
    if match is None or (match.how != "walkover" and (t.is_over or match.live_game is None)):
        return Steer(t.seq)
    game = match.games[-1]
    seats = tuple(_reserved(t, entrant) if t.is_in(entrant) else None for entrant in game.players)
    withdrawn = (seat for seat, each in enumerate(game.players) if t.entrants[each].status == "withdrawn")
    return Steer(t.seq, game.no_show_at, seats, match.how == "walkover", frozenset(withdrawn))


def _reserved(t: Tournament, entrant: int) -> Reserved:
    entry = t.entrants[entrant]
    return Reserved(entry.player, entry.label, entry.bot)
