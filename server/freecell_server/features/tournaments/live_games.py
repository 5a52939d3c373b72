"""A tournament's games that are on, the closest first."""

import contextlib

from freecell_protocol.reports import LiveGame
from freecell_server.features.rooms.rules.exports import standings
from freecell_server.features.rooms.service import Rooms
from freecell_server.runtime.due import NoSuchLog

from .rules.state import Tournament


async def live_games(t: Tournament, rooms: Rooms) -> list[LiveGame]:
    """Of two that are as close, the one that is further on comes first. A countdown comes last."""
    games = []
    for match, game in () if t.is_over else t.live_games():
        with contextlib.suppress(NoSuchLog):
            async with rooms.logs.open(game.race) as room:
                race, racers = room.state, standings(room.state, room.names)
            if race.fixture is not None and race.phase in ("countdown", "running") and len(racers) > 1:
                cut = min(match.pairing.advance, len(racers) - 1)
                games.append(
                    LiveGame(
                        race=race.code,
                        match=match.id,
                        title=race.fixture.title,
                        phase=race.phase,
                        gap=abs(racers[cut - 1].cards_home - racers[cut].cards_home),
                        standings=racers,
                    )
                )
    return sorted(games, key=lambda game: (game.phase != "running", game.gap, -game.standings[0].cards_home))
