"""The messages with which a player signs a device in, and looks after their name."""

from collections.abc import Callable

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import pairing_link
from freecell_protocol.rooms import Player
from freecell_protocol.text import name_key
from freecell_server.features.community.service import Community
from freecell_server.features.players.codes import hash_typed_code, new_secret, new_typed_code
from freecell_server.features.players.service import Found, Players
from freecell_server.features.players.stored import StoredDevice, StoredPlayer, require_unbanned
from freecell_server.node import Node
from freecell_server.store import Commit
from freecell_server.transport.limits import Allowance
from freecell_server.transport.qr import qr_rows
from freecell_server.transport.session import Session

from . import pairing, rules
from .erasure import Erasure
from .passwords import Passwords

_CHANGES, _NEW_NAMES, _WRONG_CODES = 600, 30, 100
"""From one address in an hour. A new name has everyone who follows that player's tournaments reconnect."""


def register(node: Node, passwords: Passwords, erasure: Erasure) -> None:
    players, clock, on = node.get(Players), node.runtime.clock, node.sockets.on
    changes = Allowance("changes to players' passwords, devices and blocks an hour", _CHANGES)
    new_names = Allowance("changes of name an hour", _NEW_NAMES)
    wrong_codes = Allowance("wrong guesses at a pairing code an hour", _WRONG_CODES)

    async def own(session: Session) -> Found:
        return await players.by_id(session.require_player().id)

    async def change(
        session: Session, edit: Callable[[StoredPlayer], StoredPlayer], along: Commit | None = None
    ) -> None:
        def unless_signed_out(stored: StoredPlayer) -> StoredPlayer:
            if stored.device(session.token_hash) is None:
                raise Refusal(ErrorCode.BAD_TOKEN, "this device has been signed out")
            return edit(stored)

        player = session.require_player()
        changes.spend(session.socket.address)
        await players.change(player.id, unless_signed_out, along)

    async def add_device(
        session: Session,
        request: msg.SignIn | msg.Pair,
        player: str,
        edit: Callable[[StoredPlayer, StoredDevice], StoredPlayer],
    ) -> out.SignedIn:
        def unless_banned(stored: StoredPlayer) -> StoredPlayer:
            require_unbanned(stored, clock.wall())
            return edit(stored, device)

        changes.spend(session.socket.address)
        device = players.new_device(token := new_secret(), request.device)
        stored = await players.change(player, unless_banned)
        return out.SignedIn(request.id, Player(player, stored.name, stored.bot), token)

    @on(msg.SignIn, cost=2)
    async def sign_in(session: Session, request: msg.SignIn) -> out.SignedIn:
        found = await players.by_id((await players.by_name(request.name)).id)
        if found.stored.password_hash is None:
            advice = (
                "use a pairing code from a device that is signed in, or ask a moderator for a recovery link"
            )
            raise Refusal(ErrorCode.BAD_PASSWORD, f"{found.stored.name} has no password; {advice}")
        await passwords.check(session, found, request.password)

        def edit(stored: StoredPlayer, device: StoredDevice) -> StoredPlayer:
            rules.require_same_password(stored, found.stored)
            return stored.with_device(device)

        return await add_device(session, request, found.id, edit)

    @on(msg.SetPassword, cost=2)
    async def set_password(session: Session, request: msg.SetPassword) -> None:
        found, password = await own(session), request.password
        changes.spend(session.socket.address, 10)
        await passwords.check(session, found, request.current)
        hashed = None if password is None else await passwords.hashed(session, found.stored.name, password)

        def edit(stored: StoredPlayer) -> StoredPlayer:
            rules.require_same_password(stored, found.stored)
            return replace(stored, password_hash=hashed, pairing_hash=None)

        await change(session, edit)

    @on(msg.AskPairing, cost=5)
    async def ask_pairing(session: Session, request: msg.AskPairing) -> out.Pairing:
        code = new_typed_code(2)
        along = Commit(pairing.offered(code, session.require_player().id, pairing.PAIRING_MS))
        await change(session, lambda stored: replace(stored, pairing_hash=hash_typed_code(code)), along)
        qr = qr_rows(pairing_link(request.qr_site, code)) if request.qr_site else None
        return out.Pairing(request.id, code, clock.wall() + pairing.PAIRING_MS, qr)

    @on(msg.Pair)
    async def pair(session: Session, request: msg.Pair) -> out.SignedIn:
        wrong_codes.spend(session.socket.address)
        player = await pairing.player_of(node.runtime.store, node.get(Community), request.code)
        wrong_codes.owe(session.socket.address, -1)
        return await add_device(
            session, request, player, lambda stored, device: pairing.redeemed(stored, request.code, device)
        )

    @on(msg.SignOut)
    async def sign_out(session: Session, request: msg.SignOut) -> None:
        device = StoredDevice(session.token_hash).id if request.device is None else request.device
        await change(session, lambda stored: rules.signed_out(stored, device))

    @on(msg.Block)
    async def block(session: Session, request: msg.Block) -> None:
        if session.require_player().id == (await players.by_id(request.player)).id:
            raise Refusal(ErrorCode.NOT_ALLOWED, "you cannot block yourself")
        await change(
            session, lambda stored: rules.with_block(stored, request.player, blocked=request.blocked)
        )

    @on(msg.ChangeName, cost=10)
    async def change_name(session: Session, request: msg.ChangeName) -> None:
        found, name = await own(session), players.clean(request.name)
        new_names.spend(session.socket.address, 0)
        await passwords.check(session, found, request.password)

        def edit(stored: StoredPlayer) -> StoredPlayer:
            rules.require_same_password(stored, found.stored)
            return rules.renamed(stored, name, clock.wall())

        await change(session, edit)
        new_names.owe(session.socket.address, 1)

    @on(msg.DeletePlayer, cost=30)
    async def delete(session: Session, request: msg.DeletePlayer) -> None:
        found = await own(session)
        if name_key(request.name) != name_key(found.stored.name):
            raise Refusal(ErrorCode.BAD_NAME, "to delete yourself, give your own name")
        if (await node.get(Community).read()).role(found.id) == "owner":
            raise Refusal(ErrorCode.NOT_ALLOWED, "the operator must appoint another owner first")
        rules.require_may_leave(found.stored, clock.wall())
        await passwords.check(session, found, request.password)
        new_names.spend(session.socket.address)
        await erasure.begin(found.id)
