"""Players' names and tokens, and signing in."""

from freecell_protocol import to_server as msg
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_server.node import Feature, Node
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

from .service import Players, new_secret


def install(node: Node) -> None:
    players = node.add(Players(node.runtime, node.config.max_name_length))
    node.on_start.append(players.follow_changes)
    new_players = Allowance("new players an hour", node.config.address_players)

    async def sign_in(session: Session, hello: msg.Hello) -> tuple[Player | None, str | None]:
        player = None if hello.token is None else await players.by_token(hello.token)
        made = None
        if player is None and hello.name is not None:
            new_players.spend(session.socket.address)
            token = hello.token or (made := new_secret())
            player = await players.register(hello.name, token, bot=hello.bot)
        elif player is None and hello.token is not None:
            raise Refusal(ErrorCode.BAD_TOKEN, "no player on this server has that token")
        if hello.bot and player is not None and not player.bot:
            advice = f"{player.name} plays here as a person, so give your program a name of its own"
            raise Refusal(ErrorCode.NAME_TAKEN, advice)
        return player, made

    def sign_out(player: str) -> None:
        for session in node.sockets.sessions:
            if session.player is not None and session.player.id == player:
                session.socket.close(CloseCode.RECONNECT, "sign in again")

    node.sockets.sign_in = sign_in
    players.on_change.append(sign_out)


FEATURE = Feature(install)
