"""Each racer's progress, and the order that it puts them in."""

from collections.abc import Mapping

from freecell_protocol.rooms import Racer, merit

from .state import Entrant, Race


def racer(race: Race, entrant: Entrant, names: Mapping[str, str]) -> Racer:
    """What everyone may see of an entrant: no cards."""
    home = entrant.game.board.cards_home
    return Racer(
        seat=entrant.seat,
        player=entrant.player,
        name=entrant.label or names.get(entrant.player, ""),
        bot=entrant.bot,
        strength=entrant.strength,
        ready=entrant.ready,
        status=entrant.status,
        cards_home=home,
        home_ms=race.since_start(entrant.reached_at[home - 1]) if home else 0,
        moves=entrant.moves,
        hints=entrant.hints,
        time_ms=None if entrant.won_at is None else race.since_start(entrant.won_at),
        place=entrant.place,
    )


def places(race: Race) -> dict[int, int]:
    """By seat, as things stand. An exact tie shares a place, and the next one is skipped."""
    merits = {seat: merit(racer(race, entrant, {})) for seat, entrant in race.entrants.items()}
    order = sorted(merits.values())
    return {seat: order.index(own) + 1 for seat, own in merits.items()}
