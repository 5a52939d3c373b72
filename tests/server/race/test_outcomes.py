"""Each row of the table of outcomes, through the rules and then through the fold of the results log."""

import re
from typing import get_args

import pytest

from freecell_protocol.ratings import FIRST_RATING
from freecell_protocol.rooms import EndReason
from freecell_server.features.results import entries as results
from freecell_server.features.results import ratings, records
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.entries import Outcome, decode_entry
from freecell_server.features.rooms.rules import exports, views
from freecell_server.store import Commit
from tests.server.race.outcomes import EVERY, TABLE, Room

CASES = [
    pytest.param(row, kind, id=f"{kind}, {part}: {row.happens}")
    for part, rows in TABLE.items()
    for row in rows
    for kind in row.kinds
]


class EmptyStore:
    async def get(self, keys):
        return [None] * len(keys)


def told(room):
    """How the room stands, in the table's words."""
    info, standings = views.room(room.race, {}), exports.standings(room.race, {})
    names = {racer.seat: racer.name or racer.player for racer in standings}
    if info.phase == "cancelled":
        text = f"cancelled (`{info.end_reason}`)"
    elif info.phase == "finished":
        placed = (f"{each.place} {names[each.seat]} {each.status}" for each in standings)
        text = f"`{info.end_reason}`: {', '.join(placed)}".replace(" unfinished", "")
    elif info.last_left is not None:
        text = f"running, and {names[info.last_left]} has won"
    else:
        text = f"{info.phase.replace('countdown', 'counting down')}: {', '.join(sorted(names.values()))}"
    return f"refused; {text}" if room.was_refused else text


async def folded(room):
    results.record(commit := Commit(), room.events[-1], room.race)
    result, batch = decode_entry(commit.writes[0].data), Batch(EmptyStore())
    for fold in records.RecordsFold(), ratings.RatingsFold():
        await fold.apply(batch, 1, result)
    return Outcome(result, 1), batch


@pytest.mark.parametrize(("row", "kind"), CASES)
async def test_what_follows(row, kind):
    room = Room(kind, row.players)
    row.steps(room)
    assert told(room) == row.result
    if room.race.phase != "finished":
        assert row.ratings == "none"
        return
    outcome, batch = await folded(room)
    skills = {each.player: (await ratings.current(batch, each.player)).skill for each in outcome.racers}
    changes = [f"{who} {it.rating.rating - FIRST_RATING:+}" for who, it in skills.items() if it.races]
    assert (", ".join(changes) or "none") == ("none" if kind == "casual" else row.ratings)
    for one, other in records.rival_pairs(outcome):
        met = await batch.get(records.meetings_key(one.player, other.player), records.Meetings)
        assert met == records.Meetings(
            one.place < other.place, one.place > other.place, one.place == other.place
        )


def test_the_table_has_every_way_to_end_and_every_kind_of_room_in_every_phase():
    rows = [row for rows in TABLE.values() for row in rows]
    assert {reason for row in rows for reason in re.findall("`(.+)`", row.result)} == set(get_args(EndReason))
    for part in "open", "countdown", "leaving", "ending":
        assert {kind for row in TABLE[part] for kind in row.kinds} == set(EVERY)
