"""A routine event skips the work that follows other events, so it must be known to need none."""

import dataclasses

from freecell_server.features.rooms.machine import MACHINE as RACE_MACHINE
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.service import Rooms
from freecell_server.store import Commit
from tests.server.race.table import Table
from tests.support.racing import solution


def test_an_event_that_nobody_thought_of_is_not_routine():
    class Invented(ev.Acted, frozen=True):
        pass

    table = Table("wren").start()
    table.play("wren", solution()[:3])
    assert RACE_MACHINE.is_routine(table.race, table.events[-1])
    assert not RACE_MACHINE.is_routine(table.race, Invented(0, 0, "undo", b""))


async def test_no_feature_writes_anything_with_a_routine_event_and_no_deadline_moves(server):
    table = Table("wren", "rook", public=True).start()
    for name in "wren", "rook":
        table.play(name, [solution()[0], "undo", solution()[0], "restart", *solution()])
    machine = dataclasses.replace(RACE_MACHINE, effects=server._node.get(Rooms).logs.on_event)
    race, routine = machine.begin(table.events[0]), 0
    for event in table.events[1:]:
        before, race = race, machine.evolve(race, event)
        if machine.is_routine(race, event):
            machine.add_effects(commit := Commit(), event, race)
            assert (commit, machine.due_at(race)) == (Commit(), machine.due_at(before))
            routine += 1
    assert routine > len(solution())
