"""Short ways to get a trial going, for a browser to look at."""

import asyncio
from collections.abc import Sequence

from freecell_client import TrialSettings
from freecell_protocol.engine import Game, Move, solve
from tests.support.racing import Club, eventually, play


async def new_trial(club: Club, organiser: str, settings: TrialSettings, invited: Sequence[str] = ()) -> str:
    return (await (await club.player(organiser)).create_trial(settings, invited)).code


async def take_try(
    club: Club, name: str, code: str, moves: Sequence[Move] | None = None, **options
) -> tuple[Game, Sequence[Move]]:
    """Win their next deal, or make these moves and give up unless they win. Gives the game and the moves."""
    trial = (await club.player(name, **options)).trial(code)
    room = await trial.play()
    await room.started()
    game = room.game
    if moves is None:
        moves = (await asyncio.to_thread(solve, game.board, game.rules)).moves
    await play(room, moves)
    if room.game.board.cards_home < 52:
        await room.forfeit()
    await room.finished()

    async def is_counted() -> bool:
        standing = (await trial.read(limit=1)).own.standing
        return standing is not None and room.code in standing.races

    await eventually(is_counted)
    return game, moves
