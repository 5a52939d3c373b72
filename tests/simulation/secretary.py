"""An organiser who sets up a schedule and a later stage, and rules on matches in place of their games."""

import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial

from freecell_protocol.events import Repeat
from freecell_protocol.to_server import ChangeDate
from freecell_protocol.tournaments import TournamentSettings
from tests.simulation.loop import current_process
from tests.simulation.people import Person, insist

_LEAD_SECONDS = 12 * 3600
"""Longer than the store's clock can step in one run, so that no date is missed."""
_DATES = 3


class Secretary(Person):
    async def plan(self, client):
        """Gives the code of a tournament whose best go on to another."""
        kind = self.random.choice(["single", "round-robin"])
        source = (await client.create_tournament(TournamentSettings(format=kind))).code
        top = self.random.randint(1, 2)
        await client.create_tournament(
            TournamentSettings(qualify_from=f"tournament:{source}", qualify_top=top)
        )
        return source

    async def schedule(self, client, model):
        """Its first dates are moved so that they open within the next seconds."""
        world = self._world
        first = datetime.fromtimestamp(world.epoch_ms / 1000, UTC).date() + timedelta(days=7)
        repeat = Repeat(first=f"{first}T19:30", lead=_LEAD_SECONDS)
        code = (await client.events.create_schedule(f"tournament:{model}", repeat)).code
        for week in range(_DATES):
            starts_at = world.store_time(world.loop.now + _LEAD_SECONDS + self.random.uniform(2, 6))
            await client.events.edit(
                ChangeDate(code, str(first + timedelta(weeks=week)), starts_at=starts_at)
            )

    async def decide(self, client, code):
        """It goes on after the end, since a correction or a lost tail can undo that."""
        tournament = await self.follow(client, code)

        def playing():
            return [match for match in tournament.info.matches if match.status == "playing"]

        while True:
            await tournament.until(playing)
            match = playing()[0]
            ruling = _give(tournament, match, self.random.choice(match.slots).entrant)
            # The run must not end while a ruling is on its way.
            self._world.errands.append(errand := current_process().spawn(ruling))
            await errand
            await asyncio.sleep(self.random.uniform(0.1, 1))

    async def reverse(self, client, code):
        """After the end, gives the last match to its loser."""
        tournament = await self.follow(client, code)
        await asyncio.sleep(self.random.uniform(2, 5))
        await tournament.finished()
        match = tournament.info.matches[-1]
        await _give(tournament, match, next(slot.entrant for slot in match.slots if slot.place != 1))


async def _give(tournament, match, winner):
    amend = partial(tournament.correct, match.id, [winner])
    if (voids := await insist(amend)) is not None:
        await insist(partial(amend, confirm=voids))
