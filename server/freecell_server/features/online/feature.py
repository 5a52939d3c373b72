"""Who has the site open, over all nodes, and what each of them has chosen about that."""

from freecell_protocol import to_server as msg
from freecell_protocol.online import Online
from freecell_server.features.matchmaking.service import QuickQueue
from freecell_server.features.players.service import Players
from freecell_server.node import Feature, Node
from freecell_server.shared_work import SharedWork
from freecell_server.transport.http import Request
from freecell_server.transport.routes import About
from freecell_server.transport.session import Session

from .preferences import PreferenceStore
from .service import ONLINE, OnlinePlayers

_NAMES_SHOWN = 30
_SHARED_MS = 1000


def install(node: Node) -> None:
    preferences = node.add(PreferenceStore(node.runtime))
    online = node.add(OnlinePlayers(node, preferences))
    node.sockets.on(msg.GoOnline)(online.enter)
    answers = SharedWork[Online]()

    @node.sockets.on(msg.Prefer)
    async def prefer(session: Session, request: msg.Prefer) -> None:
        await preferences.change(session.require_player().id, request)

    async def read(_: object) -> Online:
        total, some = await online.listed(_NAMES_SHOWN)
        names = sorted((await node.get(Players).names(some)).values(), key=str.casefold)
        return Online(total=total, names=names, waiting=await node.get(QuickQueue).people_waiting())

    @node.routes.get("/api/online", About("Who is online.", Online))
    async def who(_: Request) -> Online:
        return await answers.get(online, lambda: node.runtime.clock.now() // _SHARED_MS, read)


FEATURE = Feature(install, idle_keys=(ONLINE,))
