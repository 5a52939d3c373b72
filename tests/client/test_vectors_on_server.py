"""The vectors that foretell the server's answers, against the server itself."""

import msgspec

from freecell_client import Refusal, Settings
from tests.client.test_vectors import DEFAULTS, cases, filled
from tests.support.racing import play, solution

NAMES = ["Wren", "Rook", "Lark"]


@cases("rated_previews")
async def test_a_new_room_is_rated_as_its_form_said(club, case):
    host = await club.player("Swift")
    created = await host.create(msgspec.convert(DEFAULTS["settings"] | case["settings"], Settings))
    room = await (host.join if case["seated"] else host.watch)(created.code)
    assert room.info.unrated == case["then"]


async def hosted(club, case):
    """A room that has been played into the case's state, as its host sees it."""
    wanted, racers = DEFAULTS["room"] | case["room"], filled("racer", case["racers"])
    host = await club.player("Swift")
    settings = Settings(
        deal=1 if wanted["unrated"] else None,
        spectator_delay=60,
        start="host",
        countdown=30 if wanted["phase"] == "countdown" else 0,
    )
    room = await host.watch((await host.create(settings)).code)
    seats = [await (await club.player(name)).join(room.code) for name in NAMES[: len(racers)]]
    if wanted["phase"] != "open":
        await room.start()
    for seat, racer in zip(seats, racers, strict=True):
        if racer["status"] != "waiting":
            await seat.started()
        if racer["status"] == "finished":
            await play(seat, solution())
        elif racer["status"] == "forfeited":
            await seat.forfeit()
        elif racer["status"] == "disqualified":
            await room.disqualify(seat.seat)

    statuses = [racer["status"] for racer in racers]
    await room.until(lambda: [racer.status for racer in room.racers.values()] == statuses)
    await room.until(lambda: room.phase == wanted["phase"])
    assert (room.info.unrated, room.info.last_left) == (wanted["unrated"], wanted["last_left"])
    return room


async def is_allowed(request):
    try:
        await request
    except Refusal as refusal:
        if refusal.code not in ("not_allowed", "wrong_phase"):
            raise
        return False
    return True


@cases("host_powers")
async def test_a_host_can_do_what_they_are_offered(club, case):
    assert await is_allowed((await hosted(club, case)).cancel()) == case["cancel"]
    # Each attempt has a room of its own, since one that succeeds changes what the next may do.
    seats = [racer["seat"] for racer in case["racers"]]
    allowed = [seat for seat in seats if await is_allowed((await hosted(club, case)).disqualify(seat))]
    assert allowed == sorted(case["disqualify"] + case.get("not_offered", []))
