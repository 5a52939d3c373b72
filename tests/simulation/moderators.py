"""The owner and a moderator, who void races and players and sometimes think better of it."""

import asyncio
from functools import partial

import msgspec

from freecell_protocol import to_server
from freecell_server.features.community.service import StoredCommunity
from freecell_server.features.rooms.rules import events as ev
from freecell_server.store import Commit, Put
from tests.simulation import faults
from tests.simulation.history import events_in, race_histories
from tests.simulation.people import Person, insist

_REASON = "a solver played"
_PATIENCE_SECONDS = 40


async def appoint(world):
    """Gives the owner and a moderator. The owner's role is written as the operator's command would."""
    owner, moderator = Moderator(world, "owner"), Moderator(world, "moderator")
    owner_id, moderator_id = await asyncio.gather(*(each.on_new_device(_id) for each in (owner, moderator)))
    roles = msgspec.msgpack.encode(StoredCommunity(roles={owner_id: "owner"}))
    await world.store.commit("operator", 1, [Commit([Put("community", roles)])])
    request = to_server.SetRole(moderator_id, "moderator", reason="trusted")
    await owner.on_new_device(lambda client: client.moderation.act(request))
    return owner, moderator


def set_to_work(world, staff, races):
    """`races` is about how many will finish. Call this before any has."""
    random, finished = world.dice("moderation"), []

    def note(write):
        if any(isinstance(event, ev.Finished) for event in events_in(write)):
            finished.append(write.key.removeprefix("race:"))

    world.store.after_commit.append(note)
    faults.aim_at_voids(world)
    for each in random.sample(staff, random.choice([1, 1, 2])):
        world.errands.append(each.on_new_device(each.void, finished, random.randint(1, races)))


async def _id(client):
    await client.connect()
    return client.player.id


class Moderator(Person):
    async def void(self, client, finished, wanted):
        """Once so many races have finished, goes for one of the first two, or for a player in it."""
        random, in_force = self.random, []
        for _ in range(_PATIENCE_SECONDS * 2):
            if len(finished) >= wanted:
                break
            await asyncio.sleep(0.5)
        for _ in range(random.choice([1, 2, 2, 3, 4]) if finished else 0):
            await asyncio.sleep(random.choice([0, 0.3, 3]) * random.random())
            if in_force and random.random() < 0.5:
                undo = to_server.Undo(in_force.pop(random.randrange(len(in_force))), reason="a mistake")
                await insist(partial(client.moderation.act, undo))
            elif done := await insist(partial(client.moderation.act, self._choose(finished[:2]))):
                in_force.append(done.act)

    def _choose(self, races):
        code = self.random.choice(races)
        race = race_histories(self._world.store)[code]
        players = [player for _, player in race.seats(race.ever)]
        if players and self.random.random() < 0.6:
            return to_server.VoidPlayer(self.random.choice(players), reason=_REASON)
        return to_server.VoidRace(code, reason=_REASON)
