"""The community that this server is: its settings, who runs it, and who may join it."""

from functools import partial

from msgspec.structs import asdict

from freecell_protocol import community as view
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import in_force
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request
from freecell_server.transport.routes import About

from . import sign_up
from .service import Community

_ORDER = ("owner", "moderator", "trusted")


def install(node: Node) -> None:
    players = node.get(Players)
    community = node.add(Community(node.runtime, players))
    node.on_start.append(community.follow)
    players.admissions.append(partial(sign_up.admit, node.runtime, community))
    node.routes.pages |= {"community", "join"}

    @node.routes.get("/api/community", About("The community's settings, and who has a role.", view.Community))
    async def about(_: Request) -> view.Community:
        stored, now = await community.read(), node.runtime.clock.wall()
        holders = [
            view.RoleHolder(player=found.player, role=stored.role(found.id))
            for found in await players.all_by_id(stored.roles)
            if not found.stored.erased and not in_force(found.stored.ban, now)
        ]
        holders.sort(key=lambda each: (_ORDER.index(each.role), each.player.name.casefold()))
        return view.Community(**asdict(stored.settings), roles=holders)


FEATURE = Feature(install)
