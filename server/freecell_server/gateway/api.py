"""The HTTP API. It only reads, and shows no more than a spectator may see."""

import asyncio
import io
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from urllib.parse import unquote
from weakref import WeakKeyDictionary

import segno
from msgspec.structs import replace

from freecell_protocol.codec import SUBPROTOCOL, TOKEN_HEADER
from freecell_protocol.engine import MAX_DEAL
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import room_link, tournament_link
from freecell_protocol.reports import LiveGame, RaceReport
from freecell_protocol.rooms import Player
from freecell_protocol.sheets import matches_csv, standings_csv
from freecell_protocol.tournaments import TournamentInfo

from ..node import Node
from ..race import exports
from ..race.sight import require_not_racing, sight
from ..runtime.hosted import HostedLog
from ..runtime.machine import C, E, S
from ..services import lobby
from ..services.live_games import live_games
from ..services.rooms import is_caster
from ..services.tournaments import TournamentLog
from ..tournament.views import describe
from .addresses import Addresses
from .http import Response, Target, json_response, whole_number
from .limits import AddressLimits

_PAGE, _LARGEST_PAGE = 20, 100
_LIVE_MS = 500


@dataclass
class _Live:
    """A tournament's live games, as they were last read."""

    games: list[LiveGame] = field(default_factory=list)
    read_at: int = 0
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)


class Api:
    def __init__(self, node: Node, addresses: Addresses, limits: AddressLimits) -> None:
        self._limits = limits
        self._node = node
        self._addresses = addresses
        self._described: WeakKeyDictionary[TournamentLog, tuple[int, TournamentInfo]] = WeakKeyDictionary()
        self._live: WeakKeyDictionary[TournamentLog, _Live] = WeakKeyDictionary()
        self._exporting = asyncio.Lock()
        self._version = version("freecell-race")

    async def get(self, target: Target, address: str) -> Response:
        """Answer a request under /api. Raises Refusal or StoreError."""
        node = self._node
        match target.parts[1:]:
            case ["server"]:
                return json_response(self._about(target))
            case ["rooms"]:
                return json_response({"rooms": await lobby.read_listings(node.host)})
            case ["races", code]:
                return await self._race(target, code, None, address)
            case ["races", code, "moves.txt" | "replay" | "analysis" | "qr.svg" as part]:
                return await self._race(target, code, part, address)
            case ["tournaments"]:
                (offset, limit), past = _page(target), bool(target.number("past", 0, 0, 1))
                return json_response(await node.tournaments.listings(past=past, offset=offset, limit=limit))
            case ["tournaments", code]:
                return await self._tournament(target, code, None)
            case ["tournaments", code, "standings.csv" | "matches.csv" | "qr.svg" as part]:
                return await self._tournament(target, code, part)
            case ["tournaments", code, "live"]:
                return json_response({"games": await self._live_games(code)})
            case ["leaderboard"]:
                return json_response(await node.results.leaderboard(*_page(target)))
            case ["players", name]:
                return json_response(await node.results.player(await self._player(name), *_page(target)))
            case ["players", name, "best"]:
                return json_response(await node.results.best_times(await self._player(name), *_page(target)))
            case ["players", name, "rivals"]:
                return json_response(await node.results.rivalries(await self._player(name), *_page(target)))
            case ["deals", number]:
                deal = whole_number(number, "a deal", 1, MAX_DEAL)
                return json_response(await node.results.deal(deal, *_page(target)))
        raise Refusal(ErrorCode.NOT_FOUND, "the API has no such route")

    def _site(self, target: Target) -> str:
        return self._addresses.for_links(
            target.header("Host"), target.peer, target.header("X-Forwarded-Proto")
        )

    def _about(self, target: Target) -> dict[str, object]:
        config = self._node.config
        limits = ("max_racers", "max_entrants", "max_actions", "max_name_length", "max_chat_length")
        return {
            "version": self._version,
            "protocol": SUBPROTOCOL,
            "url": self._site(target),
            "limits": {limit: getattr(config, limit) for limit in limits},
        }

    async def _race(self, target: Target, code: str, part: str | None, address: str) -> Response:
        async with self._node.rooms.open(code) as room:
            race, names = await self._latest(room), dict(room.names)
        if part is None:
            return json_response(await self._with_ratings(exports.report(race, names)))
        if part == "qr.svg":
            return _qr_code(room_link(self._site(target), race.code))
        if race.phase == "running" and (token := target.header(TOKEN_HEADER)):
            reader = await self._node.players.by_token(unquote(token))
            require_not_racing(race, None if reader is None else reader.id)
        scheme, _, key = (target.header("Authorization") or "").partition(" ")
        seen = sight(race, caster=is_caster(race, key.strip() if scheme.lower() == "bearer" else None))
        if part == "analysis":
            pay = partial(self._limits.solves.spend, address)
            return json_response(await self._node.reviews.read(race, names, seen, pay))
        now = self._node.host.clock.now() + race.stepped
        # A long race takes a while to write out, and its state is immutable, so one thread does it.
        async with self._exporting:
            if part == "replay":
                return json_response(await asyncio.to_thread(exports.replay, race, names, seen, now))
            return Response((await asyncio.to_thread(exports.moves_file, race, names, seen, now)).encode())

    async def _with_ratings(self, report: RaceReport) -> RaceReport:
        if report.phase != "finished" or self._node.is_stalled:
            return report
        found = await self._node.results.changes_in(report.race)
        return report if found is None else replace(report, ratings=found.changes, ruling=found.ruling)

    async def _player(self, name: str) -> Player:
        if (player := await self._node.players.by_name(name)) is None:
            raise Refusal(ErrorCode.NOT_FOUND, "there is no player of that name")
        return player

    async def _live_games(self, code: str) -> list[LiveGame]:
        """A crowd polls this, and it reads every room that is on, so one answer serves for a moment."""
        async with self._node.tournaments.open(code) as log:
            live, clock = self._live.setdefault(log, _Live()), self._node.host.clock
            async with live.reading:
                if not 0 <= clock.now() - live.read_at < _LIVE_MS:
                    live.games = await live_games(await self._latest(log), self._node.rooms)
                    live.read_at = clock.now()
                return live.games

    async def _tournament(self, target: Target, code: str, part: str | None) -> Response:
        async with self._node.tournaments.open(code) as log:
            state = await self._latest(log)
            if log not in self._described or self._described[log][0] != state.seq:
                self._described[log] = state.seq, describe(state, log.names)
            tournament = self._described[log][1]
        if part is None:
            return json_response(tournament)
        if part == "qr.svg":
            return _qr_code(tournament_link(self._site(target), tournament.tournament))
        sheet = standings_csv(tournament) if part == "standings.csv" else matches_csv(tournament)
        download = {"Content-Disposition": f'attachment; filename="{tournament.tournament}-{part}"'}
        return Response(sheet, "text/csv; charset=utf-8", headers=download)

    async def _latest(self, log: HostedLog[S, C, E]) -> S:
        """With the store down, what this node last knew is better than nothing."""
        return log.state if self._node.is_stalled else await log.ask(None)


def _page(target: Target) -> tuple[int, int]:
    return target.number("offset", 0, 0, 10**9), target.number("limit", _PAGE, 1, _LARGEST_PAGE)


def _qr_code(link: str) -> Response:
    image = io.BytesIO()
    segno.make_qr(link).save(image, kind="svg", omitsize=True, light="#fff", border=3)
    return Response(image.getvalue(), "image/svg+xml")
