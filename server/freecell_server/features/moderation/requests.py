"""Each request of a moderator, with what does it and what undoes it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_server.store import Commit

from . import on_community, on_places, on_players
from .moderators import Moderators
from .rules.acts import Act, why_not_undone


async def _commit(m: Moderators, _: Act, along: Commit) -> None:
    """For an act whose job does the rest."""
    await m.node.runtime.writer.commit(along)


class Handlers(NamedTuple):
    do: Callable[[Moderators, Act, Any], Awaitable[str | None]]
    """It may give a code."""
    undo: Callable[[Moderators, Act, Commit], Awaitable[None]] = _commit
    """Is given the act, and what logs its undoing."""
    undone: str | None = None
    """What its targets are told that a moderator did then."""
    is_the_owners: bool = False


async def _undo(m: Moderators, undoing: Act, request: msg.Undo) -> None:
    act, _ = await m.log.get(request.act)
    if refusal := why_not_undone((await m.community.read()).roles, undoing.by, act, undoing.at):
        raise refusal
    handlers = next(each for kind, each in HANDLERS.items() if kind.__struct_config__.tag == act.kind)
    undoing = replace(undoing, verb=f"undid this: {act.verb}", details=act.details, place=act.place)
    undoing = replace(undoing, player=act.player, affected=act.affected)
    along = await m.record(undoing, handlers.undone, is_the_owners=handlers.is_the_owners)
    m.update(along, replace(act, undone=True))
    await handlers.undo(m, act, along)
    await m.finish(act.id)


HANDLERS: dict[type[msg.ModeratorRequest], Handlers] = {
    msg.HideLine: Handlers(on_places.hide_line, on_places.show_line, "put your hidden line back"),
    msg.Mute: Handlers(on_players.sanction, on_players.lift, "lifted your mute"),
    msg.Ban: Handlers(on_players.sanction, on_players.lift, "lifted your ban"),
    msg.RenamePlayer: Handlers(on_players.rename, on_players.give_name_back, "gave you your name back"),
    msg.Recover: Handlers(on_players.recover, on_players.withdraw_recovery, "withdrew your recovery link"),
    msg.Unlist: Handlers(on_places.unlist_or_call_off, undone="put your room or event back on the list"),
    msg.CallOff: Handlers(on_places.unlist_or_call_off),
    msg.VoidRace: Handlers(on_places.void_race, undone="restored a race of yours, so it counts again"),
    msg.VoidPlayer: Handlers(on_places.void_player, undone="restored your results"),
    msg.CloseReport: Handlers(on_places.close_report, on_places.reopen_report),
    msg.InviteNewcomers: Handlers(on_community.invite_newcomers, on_community.withdraw_invitation),
    msg.SetSignUp: Handlers(on_community.set_sign_up, on_community.restore_settings),
    msg.Undo: Handlers(_undo),
    msg.SetRole: Handlers(
        on_community.set_role, on_community.restore_role, "gave you your earlier role back", True
    ),
    msg.SetCommunity: Handlers(on_community.set_community, on_community.restore_settings, is_the_owners=True),
}


async def carry_out(m: Moderators, by: str, request: msg.ModeratorRequest) -> out.Moderated:
    """For someone whose role allows this kind of request. Raises Refusal."""
    act = m.begin(by, request)
    code = await HANDLERS[type(request)].do(m, act, request)
    await m.finish(act.id)
    return out.Moderated(request.id, act.id, code)
