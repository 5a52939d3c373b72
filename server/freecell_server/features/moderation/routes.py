"""What moderators read. Each route needs a moderator's token."""

from freecell_protocol.moderation import ActPage, PlayerEvidence, RaceEvidence, ReportPage
from freecell_server.features.community.service import Community
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.runtime.turns import Asker
from freecell_server.transport.http import Request
from freecell_server.transport.routes import PAGED, About

from .evidence import Evidence
from .log import ActLog
from .reports import Reports

_COST = 10


def register(node: Node, log: ActLog, reports: Reports) -> None:
    get, players = node.routes.get, node.get(Players)
    node.routes.pages.add("moderation")

    async def moderator(request: Request) -> str:
        reader = (await players.reader(request)).id
        (await node.get(Community).read()).require_moderator(reader)
        return reader

    @get(
        "/api/moderation/reports",
        About("The open reports, for a moderator.", ReportPage, PAGED, "needed"),
        cost=_COST,
    )
    async def queue(request: Request) -> ReportPage:
        return await reports.page(await moderator(request), *request.page())

    @get("/api/moderation/log", About("The moderators' log.", ActPage, PAGED, "needed"), cost=_COST)
    async def acts(request: Request) -> ActPage:
        return await log.page(await moderator(request), *request.page())

    @get(
        "/api/moderation/races/{code}",
        About("Evidence on a race, for a moderator.", RaceEvidence, token="needed"),
        cost=_COST,
    )
    async def race(request: Request, code: str) -> RaceEvidence:
        return await Evidence(node, Asker(request.address, await moderator(request))).of_race(code)

    @get(
        "/api/moderation/players/{player}",
        About("Evidence on a player, for a moderator.", PlayerEvidence, token="needed"),
        cost=_COST,
    )
    async def one_player(request: Request, player: str) -> PlayerEvidence:
        evidence = Evidence(node, Asker(request.address, await moderator(request)))
        return await evidence.of_player(await players.by_id(player))
