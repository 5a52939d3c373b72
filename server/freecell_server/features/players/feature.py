"""Players' names and tokens, and signing in with `hello`."""

from collections.abc import Mapping
from functools import partial

from freecell_protocol import to_server as msg
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_server.node import Feature, Node
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

from .changes import PlayerChanges
from .codes import new_secret
from .names import index_looks
from .service import Players
from .stored import StoredPlayer, hash_secret, in_force


def install(node: Node) -> None:
    players = node.add(Players(node.runtime, node.config.max_name_length))
    changes = node.add(PlayerChanges(node.runtime))
    node.on_start.append(changes.follow)
    node.migrations.append(partial(index_looks, node.runtime))
    new_players = Allowance("new players an hour", node.config.address_players)

    async def sign_in(session: Session, hello: msg.Hello) -> tuple[Player | None, str | None]:
        if hello.token is None and hello.name is None:
            return None, None
        token = hello.token or new_secret()
        found = await players.by_token(token) if hello.token else None
        if found is None and hello.name is not None:
            new_players.spend(session.socket.address)
            found = await players.register(
                hello.name, token, bot=hello.bot, device=hello.device, invitation=hello.invitation
            )
        elif found is None:
            raise Refusal(ErrorCode.BAD_TOKEN, "no player on this server has that token")
        if hello.bot and not found.stored.bot:
            advice = f"{found.stored.name} plays here as a person, so give your program a name of its own"
            raise Refusal(ErrorCode.NAME_TAKEN, advice)
        session.token_hash, session.blocked = hash_secret(token), found.stored.blocked
        players.note_use(found, session.token_hash)
        return found.player, None if hello.token else token

    def follow(changed: Mapping[str, StoredPlayer]) -> None:
        now = node.runtime.clock.wall()
        for session in list(node.sockets.sessions):
            if session.player is not None and (stored := changed.get(session.player.id)) is not None:
                session.blocked = stored.blocked
                is_out = not stored.device(session.token_hash) or in_force(stored.ban, now)
                if is_out or stored.name != session.player.name:
                    session.close_when_answered(CloseCode.RECONNECT, "sign in again")

    node.sockets.sign_in = sign_in
    changes.listeners.append(follow)


FEATURE = Feature(install)
