"""The HTTP API. It only reads, and shows no more than a spectator may see."""

import asyncio
import io
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import nullcontext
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
from freecell_protocol.reports import LiveGame, RaceReport, Replay
from freecell_protocol.rooms import Player
from freecell_protocol.sheets import matches_lines, standings_lines
from freecell_protocol.tournaments import TournamentInfo

from ..node import Node
from ..race import exports
from ..race.sight import Sight, require_moves, require_not_racing, sight
from ..race.state import Race
from ..runtime.hosted import HostedLog
from ..runtime.machine import C, E, S
from ..services import lobby
from ..services.live_games import live_games
from ..services.rooms import is_caster
from ..services.tournaments import TournamentLog
from ..steps import Steps
from . import costs
from .addresses import Addresses
from .http import Response, Target, json_pieces, json_response, streamed, whole_number
from .limits import AddressLimits

_PAGE, _LARGEST_PAGE = 20, 100
_LIVE_MS = 500
_STORE_SECONDS = 8.0
_LONG_RACE = 2500
"""Events. The replay of a shorter race is gathered whole, so it never waits for its reader."""


@dataclass
class _Live:
    """A tournament's live games, as they were last read."""

    games: list[LiveGame] = field(default_factory=list)
    read_at: int = 0
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass
class _Written:
    """The answers about one state of a tournament, which all its readers share."""

    seq: int = 0
    answers: dict[str | None, Response] = field(default_factory=dict)
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)


class Api:
    def __init__(self, node: Node, addresses: Addresses, limits: AddressLimits) -> None:
        self._limits = limits
        self._node = node
        self._addresses = addresses
        self._written: WeakKeyDictionary[TournamentLog, _Written] = WeakKeyDictionary()
        self._live: WeakKeyDictionary[TournamentLog, _Live] = WeakKeyDictionary()
        self._version = version("freecell-race")

    async def get(self, target: Target) -> Response:
        """Answer a request under /api. Raises Refusal or StoreError."""
        node = self._node
        match target.parts[1:]:
            case ["server"]:
                return json_response(self._about(target))
            case ["rooms"]:
                return json_response({"rooms": await lobby.read_listings(node.host)})
            case ["races", code]:
                return await self._race(target, code, None)
            case ["races", code, "qr.svg" as part]:
                return await self._race(target, code, part)
            case ["races", code, "replay" | "analysis" as part]:
                return await streamed(self._export(target, code, part), "application/json")
            case ["races", code, "moves.txt" as part]:
                return await streamed(self._export(target, code, part), "text/plain; charset=utf-8")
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

    async def _race(self, target: Target, code: str, part: str | None) -> Response:
        async with self._node.rooms.open(code) as room:
            race = await self._latest(room)
        if part == "qr.svg":
            return _qr_code(room_link(self._site(target), race.code))
        return json_response(await self._with_ratings(exports.report(race, room.names)))

    async def _export(self, target: Target, code: str, part: str) -> AsyncGenerator[bytes]:
        """The room stays open meanwhile, so that all its readers share one copy of it."""
        share = self._limits.share(target.peer)
        async with self._node.rooms.open(code) as room:
            race = await self._latest(room)
            seen = await self._sight(target, race)
            turn = share.long_exports if race.seq > _LONG_RACE else share.short_exports
            # A short analysis mostly waits for the solver, which has turns of its own.
            async with nullcontext() if part == "analysis" and race.seq <= _LONG_RACE else turn:
                async for piece in self._pieces(target, race, room.names, seen, part):
                    yield piece
                    await share.spend(costs.of_sent(len(piece)))

    async def _sight(self, target: Target, race: Race) -> Sight:
        """Raises a Refusal if the reader may see no moves."""
        if race.phase == "running" and len(race.entrants) > 1 and (token := target.header(TOKEN_HEADER)):
            reader = await self._node.players.by_token(unquote(token))
            require_not_racing(race, None if reader is None else reader.id)
        scheme, _, key = (target.header("Authorization") or "").partition(" ")
        seen = sight(race, caster=is_caster(race, key.strip() if scheme.lower() == "bearer" else None))
        require_moves(race, seen)
        return seen

    async def _pieces(
        self, target: Target, race: Race, names: Mapping[str, str], seen: Sight, part: str
    ) -> AsyncIterator[bytes]:
        now, run = self._node.host.clock.now() + race.stepped, self._node.host.slicer.run
        if part == "analysis":
            pay = partial(self._limits.solves.spend, target.peer)
            pieces = json_pieces(*await self._node.reviews.read(race, names, seen, pay))
        elif part == "replay":
            replay = Replay(exports.report(race, names), seen.boards, [])
            pieces = json_pieces(replay, (await run(each) for each in exports.runs(race, seen, now)))
        else:
            games = enumerate(exports.written_games(race, names, seen, now))
            pieces = ((b"\n" if index else b"") + (await run(game)).encode() for index, game in games)
        async for piece in pieces:
            yield piece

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
            if part == "qr.svg":
                return _qr_code(tournament_link(self._site(target), state.code))
            written = self._written.setdefault(log, _Written())
            async with written.writing:
                state, tournament = await self._node.tournaments.describe(log)
                if written.seq != state.seq:
                    written.seq, written.answers = state.seq, {}
                if part not in written.answers:
                    written.answers[part] = await self._node.host.slicer.run(_write(tournament, part))
                return written.answers[part]

    async def _latest(self, log: HostedLog[S, C, E]) -> S:
        """With the store down, what this node last knew is better than nothing."""
        async with asyncio.timeout(_STORE_SECONDS):
            return log.state if self._node.is_stalled else await log.ask(None)


def _write(tournament: TournamentInfo, part: str | None) -> Steps[Response]:
    if part is None:
        return json_response(tournament)
    lines = []
    for line in standings_lines(tournament) if part == "standings.csv" else matches_lines(tournament):
        lines.append(line)
        yield
    download = {"Content-Disposition": f'attachment; filename="{tournament.tournament}-{part}"'}
    return Response(b"".join(lines), "text/csv; charset=utf-8", headers=download)


def _page(target: Target) -> tuple[int, int]:
    return target.number("offset", 0, 0, 10**9), target.number("limit", _PAGE, 1, _LARGEST_PAGE)


def _qr_code(link: str) -> Response:
    image = io.BytesIO()
    segno.make_qr(link).save(image, kind="svg", omitsize=True, light="#fff", border=3)
    return Response(image.getvalue(), "image/svg+xml")
