"""People who find their races in the quick-race queue, and may then race a ghost."""

import asyncio

from freecell_client.sdk.errors import Unreachable
from freecell_protocol.errors import ErrorCode, Refusal
from tests.simulation.loop import current_process
from tests.simulation.people import Person, insist

_STYLES = {"win": 1, "give up": 3}
"""These rooms last for 15 minutes unless every racer finishes or forfeits."""


class Queuer(Person):
    def __init__(self, world, name):
        super().__init__(world, name)
        self.waiting_since = None

    async def race_quickly(self, client, races, *, then_a_ghost):
        await asyncio.sleep(self.random.choice([0, 0, 1, 4]) * self.random.random())
        while races:
            room = await self._quick_race(client)
            races -= await self._see_out(self._view(room))
        if then_a_ghost and (runs := [seat for seat, racer in room.racers.items() if racer.moves]):
            seat = self.random.choice(runs)
            created = await insist(lambda: client.race_ghost(room.code, seat))
            if created and (view := await self._enter(lambda: client.join(created.code))):
                await self._see_out(view)

    async def _quick_race(self, client):
        self.waiting_since = self._world.loop.now
        while True:
            try:
                room = await client.quick_race()
            except (Unreachable, Refusal) as error:
                # A room is not found if the store has lost its opening. If it has lost a room's end, the
                # queue leads back there, and their first connection may take the seat from the second.
                if isinstance(error, Refusal) and error.code not in (
                    ErrorCode.UNAVAILABLE,
                    ErrorCode.NOT_FOUND,
                    ErrorCode.REPLACED,
                ):
                    raise
                await asyncio.sleep(0.5)
            else:
                self.waiting_since = None
                return room

    async def _see_out(self, view):
        """Gives whether they raced to the end. They play on afterwards, should the store lose that end."""
        room = view.room
        current_process().spawn(self._play(view, _STYLES))
        try:
            await room.until(lambda: room.is_over or room.seat is None)
        except Refusal:
            return False
        return room.phase == "finished" and room.seat is not None
