"""The previews of a room's link and of a challenge link. They name no deal and no move."""

from freecell_protocol.links import challenge_link, room_link
from freecell_protocol.rooms import Racer
from freecell_protocol.text import clock
from freecell_server.node import Node
from freecell_server.transport.http import Request, whole_number
from freecell_server.transport.previews import Preview

from .rules.sight import require_unsealed
from .rules.standings import describe_racer
from .rules.state import Race
from .service import Rooms

_HOW = "Everyone gets the same deal, and the first to bring all 52 cards home wins."


def register(node: Node, rooms: Rooms) -> None:
    async def room(request: Request, code: str) -> Preview:
        async with rooms.logs.open_by_code(code) as log:
            require_unsealed(race := await log.latest())
            winner = next((each for each in race.racers.values() if each.place == 1), None)
            featured = winner if race.phase == "finished" else race.racer_of(race.host)
            racer = None if featured is None else describe_racer(race, featured, log.names)
        return Preview(*_room_words(race, racer), room_link(request.site, race.code))

    async def challenge(request: Request, code: str, seat: str) -> Preview | None:
        async with rooms.logs.open_by_code(code) as log:
            require_unsealed(race := await log.latest())
            seated = race.racers.get(whole_number(seat, "seat", 0, race.next_seat))
            if race.phase != "finished" or seated is None or not seated.moves:
                return None
            racer = describe_racer(race, seated, log.names)
        return Preview(
            f"Can you beat {racer.name} at FreeCell?",
            f"{_result(racer)} Race their ghost on the same deal.",
            challenge_link(request.site, race.code, racer.seat),
        )

    node.routes.previews.add("/r/{code}", room)
    node.routes.previews.add("/r/{code}/replay", room)
    node.routes.previews.add("/ghost/{code}/{seat}", challenge)


def _room_words(race: Race, featured: Racer | None) -> tuple[str, str]:
    """`featured` is the winner of a finished race, and otherwise the host."""
    if race.phase == "open":
        title = f"Race {featured.name} at FreeCell" if featured else "Join a FreeCell race"
        return title, f"Room {race.code} is open. {_HOW}"
    if race.phase == "finished":
        return f"Results of FreeCell race {race.code}", _result(featured) if featured else "The race is over."
    if race.phase == "cancelled":
        return f"FreeCell room {race.code}", "This race was called off."
    return f"Watch FreeCell race {race.code}", _HOW


def _result(racer: Racer) -> str:
    if racer.time_ms is None:
        return f"{racer.name} brought {racer.cards_home} of 52 cards home."
    return f"{racer.name} finished in {clock(racer.time_ms)}."
