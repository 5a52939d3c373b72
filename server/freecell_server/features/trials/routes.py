"""Trials and the daily deal over HTTP."""

from collections.abc import AsyncGenerator

from starlette.responses import Response

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.files.sheets import trial_header, trial_lines
from freecell_protocol.links import trial_link
from freecell_protocol.trials import Daily, TrialInfo, TrialPage
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.runtime.due import NoSuchLog
from freecell_server.runtime.writer import unavailable
from freecell_server.transport.http import Request, streamed
from freecell_server.transport.qr import QR_COST, SVG, qr_response
from freecell_server.transport.routes import PAGED, About

from .daily import DailyDeal
from .reader import TrialReader, Wanted
from .rules.creating import MOST_DEALS
from .service import Trials

_PAGE_COST = 5
_PODIUM = Wanted(0, 3)
_ROWS_A_PIECE = 100


def register(node: Node, trials: Trials, reader: TrialReader, daily: DailyDeal) -> None:
    get, players = node.routes.get, node.get(Players)
    node.routes.pages |= {"trials", "daily"}

    @get("/api/trials", About("The listed trials.", TrialPage, (*PAGED, "past")), cost=_PAGE_COST)
    async def listings(request: Request) -> TrialPage:
        return await reader.listings(*request.page(), past=bool(request.number("past", 0, 0, 1)))

    @get(
        "/api/trials/{code}",
        About("A trial, and a page of its standings.", TrialInfo, (*PAGED, "index", "player"), "optional"),
        cost=_PAGE_COST,
    )
    async def trial(request: Request, code: str) -> TrialInfo:
        wanted, query = Wanted(*request.page()), request.query_params
        if query.get("index"):
            wanted = wanted._replace(deal=request.number("index", 1, 1, MOST_DEALS))
        if query.get("player"):
            wanted = wanted._replace(player=(await players.by_name(query["player"])).id)
        async with trials.logs.open_by_code(code) as log:
            return await reader.info(log, wanted, await players.reader_of(request), request.site)

    @get("/api/trials/{code}/standings.csv", About("A trial's standings.", "text/csv"), cost=_PAGE_COST)
    @streamed("text/csv")
    async def sheet(request: Request, code: str) -> AsyncGenerator[bytes]:
        async with trials.logs.open_by_code(code) as log, request.share.long_answers:
            if (t := await log.latest()).is_blind:
                raise Refusal(ErrorCode.NOT_ALLOWED, "a blind trial has no standings until it closes")
            yield trial_header(len(t.deals))
            offset, written = 0, set()
            while rows := await reader.standings(t, Wanted(offset, _ROWS_A_PIECE)):
                # In an open trial a finish can push a row onto the next page.
                fresh = [row for row in rows if row.player not in written]
                written |= {row.player for row in rows}
                for line in trial_lines(fresh, len(t.deals)):
                    yield line
                offset += _ROWS_A_PIECE
                await request.share.spend(_PAGE_COST)

    @get("/api/trials/{code}/qr.svg", About("A trial's link as a QR code.", SVG), cost=QR_COST)
    async def qr_code(request: Request, code: str) -> Response:
        async with trials.logs.open_by_code(code) as log:
            return qr_response(trial_link(request.site, log.state.code))

    @get("/api/daily", About("The daily deal.", Daily, token="optional"), cost=_PAGE_COST)
    async def today(request: Request) -> Daily:
        if not daily.is_on:
            raise Refusal(ErrorCode.NOT_FOUND, "this server has no daily deal")
        latest, player = await daily.today(), await players.reader_of(request)

        async def read(code: str) -> TrialInfo:
            try:
                async with trials.logs.open(code) as log:
                    return await reader.info(log, _PODIUM, player, request.site)
            except NoSuchLog:  # The store has just lost it, and it will be opened anew.
                raise unavailable() from None

        yesterday = None if latest.day.previous is None else await read(latest.day.previous)
        return Daily(
            trial=latest.code, date=latest.day.date, today=await read(latest.code), yesterday=yesterday
        )
