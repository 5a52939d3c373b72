"""Short ways to moderate in a test."""

from typing import NamedTuple

import pytest

from freecell_client import Client
from freecell_protocol import to_server as msg
from freecell_server.cli.commands import run_on
from tests.support.racing import play, solution

RATED = {"deal": None, "spectator_delay": 60}
on_redis = pytest.mark.parametrize("store_options", ["redis"], indirect=True)


class Staff(NamedTuple):
    owner: Client
    moderator: Client

    async def act(self, kind, *fields, **more):
        """As the moderator."""
        return await self.moderator.moderation.act(kind(*fields, **{"reason": "the rules"} | more))

    async def rule(self, kind, *fields, **more):
        """As the owner."""
        return await self.owner.moderation.act(kind(*fields, **{"reason": "the rules"} | more))

    async def undo(self, done):
        return await self.act(msg.Undo, done.act, reason="a slip")


async def staffed(node, club):
    staff = Staff(await club.player("Owl"), await club.player("Mallard"))
    await run_on(node, ["appoint", "Owl"])
    await staff.rule(msg.SetRole, staff.moderator.player.id, "moderator")
    return staff


async def rated_race(club, *names, finishers=1):
    """They are placed in this order. Gives its code once it is rated."""
    rooms = await club.race(*names, **RATED)
    for room in rooms[:finishers]:
        await play(room, solution())
    for room in reversed(rooms[finishers:]):
        await room.forfeit()
    await rooms[0].rated()
    for room in rooms:
        await room.close()
    return rooms[0].code


async def notices(client):
    return [notice.text for notice in (await client.me()).notices]
