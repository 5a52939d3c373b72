"""The acts on chat lines, rooms, events and results. They all raise Refusal."""

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.chat import service as chat
from freecell_server.features.results.entries import WHOLE_RACE
from freecell_server.features.results.voids import Voids
from freecell_server.features.rooms.rules.state import Race
from freecell_server.runtime.writer import unavailable
from freecell_server.store import Commit

from . import places
from .moderators import Moderators
from .reports import find_line
from .rules.acts import Act

_QUOTED = 200


async def hide_line(m: Moderators, act: Act, request: msg.HideLine) -> None:
    line, said, transcript = await find_line(m.node, request.line)
    if said not in transcript.shown and said.player not in transcript.banned:  # A ban can end.
        raise Refusal(ErrorCode.WRONG_PHASE, "that line is hidden already")
    quote = f': "{said.text[:_QUOTED]}"'
    act = replace(
        act, verb="hid a line of", player=said.player, details=quote, line=line, place=(line.kind, line.code)
    )
    commit = await m.record(act, f"hid a line of yours{quote}")
    chat.hide(commit, line, hidden=True)
    await m.node.runtime.writer.commit(commit)


async def show_line(m: Moderators, act: Act, along: Commit) -> None:
    assert act.line is not None
    chat.hide(along, act.line, hidden=False)
    await m.node.runtime.writer.commit(along)


async def unlist_or_call_off(m: Moderators, act: Act, request: msg.Unlist | msg.CallOff) -> None:
    place, is_unlisting = (
        await places.find(m.node, request.kind, request.code),
        isinstance(request, msg.Unlist),
    )
    if place.fixed is not None:
        raise Refusal(ErrorCode.NOT_ALLOWED, place.fixed)
    if not place.is_listed if is_unlisting else place.is_over:
        raise Refusal(
            ErrorCode.WRONG_PHASE, f"that {request.kind} is {'not listed' if is_unlisting else 'over'}"
        )
    verb, what = "unlisted" if is_unlisting else "cancelled", f"{request.kind} {place.code}"
    details = f', "{place.title}"' * bool(place.title)
    act = replace(
        act, verb=f"{verb} {what}", details=details, affected=place.owners, place=(request.kind, place.code)
    )
    await m.node.runtime.writer.commit(await m.record(act, f"{verb} your {what}{details}"))


async def void_race(m: Moderators, act: Act, request: msg.VoidRace) -> None:
    async with places.opened(m.node, "room", request.code) as room:
        race: Race = room.state
        guard = room.guard
    if race.phase != "finished":
        raise Refusal(ErrorCode.WRONG_PHASE, "only a finished race can be voided")
    if WHOLE_RACE in (await m.node.get(Voids).of(race.code)).values():
        raise Refusal(ErrorCode.WRONG_PHASE, f"race {race.code} is void already")
    racers = tuple(each.player for each in race.racers.values() if each.is_player)
    act = replace(act, verb=f"voided race {race.code}", affected=racers, place=("room", race.code))
    restored = "records" if race.unrated else "rating and records"
    told = f"voided race {race.code}, so your {restored} are as if it had not happened"
    commit = await m.record(act, told)
    commit.heads |= guard  # A race whose end is lost is run again under its code, and that run is not void.
    if not await m.node.runtime.writer.commit(commit):
        room.wake()
        raise unavailable()


async def void_player(m: Moderators, act: Act, request: msg.VoidPlayer) -> None:
    act = replace(act, verb="voided the results of", player=(await m.players.by_id(request.player)).id)
    await m.node.runtime.writer.commit(await m.record(act, "voided all your results so far"))


async def close_report(m: Moderators, act: Act, request: msg.CloseReport) -> None:
    if request.report is None:
        raise Refusal(ErrorCode.MALFORMED, "say which `report` to close")
    await m.node.runtime.writer.commit(await m.record(replace(act, verb="closed a report")))


async def reopen_report(m: Moderators, act: Act, along: Commit) -> None:
    await m.reports.reopen(along, act.report or "")
    await m.node.runtime.writer.commit(along)
