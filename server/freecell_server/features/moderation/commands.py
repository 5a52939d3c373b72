"""What an operator can do from the server's shell. Each raises Refusal, or gives a line to show."""

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import private_link
from freecell_protocol.rooms import Player, room_code
from freecell_server.features.accounts.erasure import Erasure, update_lists
from freecell_server.features.players.codes import new_secret
from freecell_server.features.results.entries import WHOLE_RACE
from freecell_server.features.results.folds import Folds
from freecell_server.features.results.voids import Voids
from freecell_server.node import Node, OperatorCommand

from . import on_community
from .moderators import Moderators
from .requests import carry_out
from .rules.acts import OPERATOR, Act

_REASON = "a command in the server's shell"


async def _find(node: Node, name: str) -> tuple[Moderators, Player]:
    m, missing = (
        node.get(Moderators),
        f"there is no player named {name!r} in {node.runtime.store.description}",
    )
    return m, await m.players.by_name(name, missing)


def _act(m: Moderators, kind: str, verb: str = "", player: Player | None = None) -> Act:
    return replace(m.log.new(OPERATOR, kind, _REASON), verb=verb, player=player and player.id)


async def appoint(node: Node, name: str) -> str:
    m, player = await _find(node, name)
    await on_community.give_role(m, _act(m, "appoint"), player.id, "owner")
    return f"{player.name} is the owner, and can open /moderation in the browser"


async def ban(node: Node, name: str) -> str:
    m, player = await _find(node, name)
    await carry_out(m, OPERATOR, msg.Ban(player.id, reason=_REASON))
    return f"{player.name} is banned"


async def unban(node: Node, name: str) -> str:
    m, player = await _find(node, name)
    if (held := (await m.players.by_id(player.id)).stored.ban) is not None:
        along = await m.record(_act(m, "undo", "lifted the ban of", player), "lifted your ban")
        for act in await m.log.all([held.act] if held.act else []):
            m.update(along, replace(act, undone=True))
        await m.players.change(player.id, lambda stored: replace(stored, ban=None), along)
    await update_lists(node, player.id)
    return f"{player.name} can sign in again"


async def rename(node: Node, name: str, new_name: str) -> str:
    m, player = await _find(node, name)
    await carry_out(m, OPERATOR, msg.RenamePlayer(player.id, new_name, reason=_REASON))
    return f"{player.name} is now {new_name}"


async def link(node: Node, name: str) -> str:
    m, player = await _find(node, name)
    device = m.players.new_device(token := new_secret(), "A private link from the operator")
    along = await m.record(_act(m, "link", "made a new private link for", player))
    await m.players.change(player.id, lambda stored: stored.with_only(device), along)
    return private_link("", token)


async def erase(node: Node, name: str) -> str:
    m, player = await _find(node, name)
    await node.get(Erasure).begin(player.id, await m.record(_act(m, "erase", "erased", player)))
    await node.get(Erasure).finish(player.id)
    return f"{player.name} is erased"


async def void_race(node: Node, code: str) -> str:
    code = room_code(code) or ""
    if WHOLE_RACE not in (await node.get(Voids).of(code)).values():
        await _rule(node, msg.VoidRace(code, reason=_REASON))
    return f"Race {code} is void; `restore-race {code}` undoes that"


async def void_player(node: Node, name: str) -> str:
    _, player = await _find(node, name)
    await _rule(node, msg.VoidPlayer(player.id, reason=_REASON))
    return f"The results of {player.name} are void; `restore-player` undoes that"


async def restore_race(node: Node, code: str) -> str:
    voids = await node.get(Voids).of(code := room_code(code) or "")
    await _undo(node, [act for act, culprit in voids.items() if culprit == WHOLE_RACE], "that race")
    return f"Race {code} is restored"


async def restore_player(node: Node, name: str) -> str:
    m, player = await _find(node, name)
    voids = [act.id for act in await m.log.latest(player.id) if act.kind == "void_player" and not act.undone]
    await _undo(node, voids, f"the results of {player.name}")
    return f"The results of {player.name} are restored"


async def _undo(node: Node, acts: list[str], what: str) -> None:
    if not acts:
        raise Refusal(ErrorCode.NOT_FOUND, f"no moderator or operator has voided {what}")
    for act in acts:
        await _rule(node, msg.Undo(act, reason=_REASON))


async def _rule(node: Node, request: msg.ModeratorRequest) -> None:
    """The ratings are right when it returns."""
    await carry_out(node.get(Moderators), OPERATOR, request)
    await node.get(Folds).run()


COMMANDS = [
    OperatorCommand("appoint", "NAME", "make a player the owner, in place of any other", appoint),
    OperatorCommand("ban", "NAME", "disconnect a player, and keep them from signing in", ban),
    OperatorCommand("unban", "NAME", "let a banned player back", unban),
    OperatorCommand("rename", "NAME NEW", "change a player's name, in past races too", rename),
    OperatorCommand(
        "erase", "NAME", "remove a player's name, rating and records for good", erase, is_final=True
    ),
    OperatorCommand(
        "link", "NAME", "print a new private link; their password and devices end", link, gives_path=True
    ),
    OperatorCommand("void-race", "CODE", "make a race count for nobody", void_race),
    OperatorCommand("void-player", "NAME", "take a player out of all their races so far", void_player),
    OperatorCommand("restore-race", "CODE", "undo void-race", restore_race),
    OperatorCommand("restore-player", "NAME", "undo void-player", restore_player),
]
