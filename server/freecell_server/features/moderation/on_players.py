"""The acts that change a player's record, each with its undoing. They all raise Refusal."""

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.community import Sanction
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import duration
from freecell_server.features.accounts import pairing
from freecell_server.features.players.codes import hash_typed_code, new_typed_code
from freecell_server.features.players.stored import StoredPlayer, in_force
from freecell_server.store import Commit

from .moderators import Moderators
from .rules.acts import OPERATOR, Act

_NAME_FIXED_MS = 7 * 24 * 3600 * 1000


async def sanction(m: Moderators, act: Act, request: msg.Mute | msg.Ban) -> None:
    if request.player == act.by:
        raise Refusal(ErrorCode.NOT_ALLOWED, f"you cannot {act.kind} yourself")
    verb = "muted" if isinstance(request, msg.Mute) else "banned"
    until = None if request.seconds is None else act.at + request.seconds * 1000
    how_long = "" if request.seconds is None else f" for {duration(request.seconds)}"
    act = replace(act, verb=verb, player=request.player, details=how_long, until=until)

    def edit(stored: StoredPlayer) -> StoredPlayer:
        if act.by != OPERATOR and in_force(getattr(stored, act.kind), act.at):
            raise Refusal(
                ErrorCode.WRONG_PHASE, f"{stored.name} is {verb} already; undo that first to change it"
            )
        reason = "" if act.by == OPERATOR else act.reason
        return replace(stored, **{act.kind: Sanction(reason=reason, until=until, act=act.id)})

    await m.players.change(request.player, edit, await m.record(act, f"{verb} you{how_long}"))


async def lift(m: Moderators, act: Act, along: Commit) -> None:
    def edit(stored: StoredPlayer) -> StoredPlayer:
        if (held := getattr(stored, act.kind)) is None or held.act != act.id:
            raise overtaken()
        return replace(stored, **{act.kind: None})

    await m.players.change(act.player or "", edit, along)


async def rename(m: Moderators, act: Act, request: msg.RenamePlayer) -> None:
    old, new = (await m.players.by_id(request.player)).stored.name, m.players.clean(request.name)
    act = replace(act, verb="renamed", player=request.player, details=f", who was {old}")
    act = replace(act, earlier={"name": old}, later={"name": new})
    along = await m.record(act, f"renamed you from {old} to {new}")
    fixed_until = 0 if act.by in (OPERATOR, request.player) else act.at + _NAME_FIXED_MS
    await m.players.change(
        request.player, lambda it: replace(it, name=new, name_fixed_until=fixed_until), along
    )


async def give_name_back(m: Moderators, act: Act, along: Commit) -> None:
    def edit(stored: StoredPlayer) -> StoredPlayer:
        if stored.name != act.later.get("name"):
            raise overtaken()
        return replace(stored, name=act.earlier["name"], name_fixed_until=0)

    await m.players.change(act.player or "", edit, along)


async def recover(m: Moderators, act: Act, request: msg.Recover) -> str:
    code = new_typed_code(4)
    act = replace(
        act, verb="made a recovery link for", player=request.player, until=act.at + pairing.RECOVERY_MS
    )
    act = replace(act, later={"hash": hash_typed_code(code).hex()})
    along = await m.record(
        act, "made a recovery link for your name, whose use ends your password and devices"
    )
    along.writes += pairing.offered(code, request.player, pairing.RECOVERY_MS, act.by)
    await m.players.change(request.player, lambda it: replace(it, recovery_hash=hash_typed_code(code)), along)
    return code


async def withdraw_recovery(m: Moderators, act: Act, along: Commit) -> None:
    def edit(stored: StoredPlayer) -> StoredPlayer:
        if stored.recovery_hash != bytes.fromhex(act.later["hash"]):
            raise Refusal(ErrorCode.WRONG_PHASE, "that link has been used or replaced")
        return replace(stored, recovery_hash=None)

    await m.players.change(act.player or "", edit, along)


def overtaken() -> Refusal:
    return Refusal(ErrorCode.WRONG_PHASE, "a later change has taken the place of that act")
