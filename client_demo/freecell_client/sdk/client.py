"""The way in: who you are, and the rooms and results of one server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import Self, TypeVar, cast
from urllib.parse import quote

import msgspec

from freecell_protocol import to_client, to_server
from freecell_protocol.analysis import RaceAnalysis
from freecell_protocol.codec import TOKEN_HEADER
from freecell_protocol.community import Community
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.moderation import LineRef, Subject
from freecell_protocol.online import InvitationsFrom, Me, Online
from freecell_protocol.reports import (
    BestTimes,
    DealPage,
    Leaderboard,
    LiveGame,
    LiveGames,
    PlayerPage,
    RaceReport,
    Replay,
    ResultPage,
    Rivalries,
    TournamentPage,
)
from freecell_protocol.rooms import Listing, Player, Settings
from freecell_protocol.tournaments import TournamentInfo, TournamentSettings
from freecell_protocol.trials import Daily, TrialPage, TrialSettings

from . import keyring
from .account import Account
from .address import DEFAULT_URL, Address
from .arguments import checked_code, checked_seat, checked_text, player_path
from .connection import Connection
from .events import Events
from .inbox import Inbox
from .live import Live
from .moderation import Moderation
from .nodes import Nodes
from .queue import Queue
from .reads import fetch_document, fetch_text
from .room import Room
from .room_list import updated_list
from .tournament import Tournament
from .trial import Trial
from .wire import Wire

T = TypeVar("T")

_WENT_ON_WITHOUT_US = (ErrorCode.REMOVED, ErrorCode.NOT_SEATED, ErrorCode.WRONG_PHASE)


class _About(msgspec.Struct):
    url: str


class Client:
    """One player, or an anonymous spectator, on one server. Use it with `async with`.

    A `name` alone is remembered: its token is kept in the user's configuration folder, so the name stays
    yours. A `token` alone signs in. With both, the name is created if the token is new, and nothing is kept.
    `bot` labels a new player as a program, and `invitation` is a moderator's code where a new player needs
    one. `device` is what the player's list of devices calls this one. A room that loses its connection
    tries to get it back for `patience` seconds, or for ever with None.

    Several URLs are nodes of one server. The client begins at one of them by chance, or without `spread` at
    the first, and moves on when a node fails.
    """

    def __init__(
        self,
        url: str | Sequence[str] = DEFAULT_URL,
        name: str | None = None,
        *,
        token: str | None = None,
        bot: bool = False,
        patience: float | None = 300,
        spread: bool = True,
        invitation: str | None = None,
        device: str = "A Python program",
    ) -> None:
        self._nodes = Nodes(url, spread=spread)
        for text in filter(None, (name, token, invitation, device)):
            checked_text(text)
        self._is_remembered = token is None
        if name is not None and token is None:
            token = keyring.token_for(self._nodes.addresses, name)
        self.token = token
        self.player: Player | None = None
        """Who you are, once connected."""
        self._hello = to_server.Hello(name, self.token, bot, device, invitation)
        self._patience = patience
        self._live: list[Live] = []
        self.account = Account(self)
        self.events = Events(self)
        self.moderation = Moderation(self)

    @property
    def url(self) -> str:
        """The address in use."""
        return str(self._nodes.addresses[0])

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def connect(self) -> None:
        """Sign in. Raises Unreachable, or a Refusal for a name that is taken or a wrong token."""
        await self._ask(None)

    async def sign_in(self, name: str, password: str) -> None:
        """Become a player by their password. The new token is kept, as that of a `name` alone is."""
        await self._become(to_server.SignIn(checked_text(name), checked_text(password), self._hello.device))

    async def pair(self, code: str) -> None:
        """Likewise by a pairing code or a recovery code."""
        await self._become(to_server.Pair(checked_text(code), self._hello.device))

    async def _become(self, request: to_server.SignIn | to_server.Pair) -> None:
        anonymous = Client(self.url, patience=self._patience)
        answer = cast(to_client.SignedIn, await anonymous._ask(request))
        self.player, self.token, self._is_remembered = answer.player, answer.token, True
        self._hello = to_server.Hello(None, answer.token, device=self._hello.device)
        self._remember()

    def _remember(self) -> None:
        if self._is_remembered and self.player is not None and self.token is not None:
            for address in self._nodes.addresses:
                keyring.keep(address, self.player.name, self.token)

    async def close(self) -> None:
        """Disconnect from every room and tournament."""
        live, self._live = self._live, []
        await asyncio.gather(*(each.close() for each in live))

    async def create(self, settings: Settings | None = None) -> to_client.Created:
        """Create a room that you host. Then `join` it to race, or `watch` it to host without playing."""
        return cast(to_client.Created, await self._ask(to_server.Create(settings or Settings())))

    async def join(self, code: str) -> Room:
        """Take a seat in a room, or take your seat there over from another connection."""
        return await self._enter(code, seated=True, caster_key=None)

    async def watch(self, code: str, *, caster_key: str | None = None) -> Room:
        return await self._enter(code, seated=False, caster_key=caster_key)

    async def queue(self) -> Queue:
        """Start waiting for a quick race. `quick_race` does this and what follows."""
        queue = Queue(self._nodes, self._hello, self._patience)
        await queue._connection.open()
        self._keep(queue)
        return queue

    async def quick_race(self) -> Room:
        """Wait for rivals of about your rating, and give the room once its countdown has begun."""
        while True:
            async with await self.queue() as queue:
                code = await queue.matched()
            async with contextlib.AsyncExitStack() as unless_it_begins:
                try:
                    room = await unless_it_begins.enter_async_context(await self.join(code))
                    await room.ready()
                except Refusal as refusal:
                    if refusal.code in _WENT_ON_WITHOUT_US:
                        continue
                    raise
                await room.until(partial(_has_begun, room))
                if room.phase != "cancelled":
                    unless_it_begins.pop_all()
                    return room

    async def race_ghost(self, code: str, seat: int) -> to_client.Created:
        """Create a room with one run of a finished race as a rival. `join` it, and get `ready`."""
        return cast(
            to_client.Created, await self._ask(to_server.RaceGhost(checked_code(code), checked_seat(seat)))
        )

    async def rooms(self) -> AsyncIterator[list[Listing]]:
        """The public rooms, now and whenever they change."""
        rooms: list[Listing] = []
        has_news = False
        woken = asyncio.Event()

        async def enter(wire: Wire) -> None:
            await wire.request(to_server.ListRooms(changes=True))

        def receive(message: to_client.Message) -> None:
            nonlocal rooms, has_news
            if isinstance(message, to_client.Rooms | to_client.RoomsChanged):
                rooms, has_news = updated_list(rooms, message), True
                woken.set()

        hello = to_server.Hello()
        connection = Connection(
            self._nodes, "/ws", hello, self._patience, enter=enter, receive=receive, changed=woken.set
        )
        await connection.open()
        try:
            while connection.failure is None:
                await woken.wait()
                woken.clear()
                if has_news:
                    has_news = False
                    yield list(rooms)
            raise connection.failure
        finally:
            await connection.close()

    async def go_online(self) -> Inbox:
        """Show as online, so that others can invite you to race. It returns once they can."""
        inbox = Inbox(self._nodes, self._hello, self._patience)
        await inbox._connection.open()
        self._keep(inbox)
        await inbox.until(lambda: inbox._latest)
        return inbox

    async def prefer(
        self, *, invitations: InvitationsFrom | None = None, visible: bool | None = None
    ) -> None:
        """Choose who may invite you, and whether you show as online."""
        await self._ask(to_server.Prefer(invitations, visible))

    async def online(self) -> Online:
        """Who is online, and how many wait for a quick race."""
        return await self._read("/api/online", Online)

    async def me(self) -> Me:
        """Your preferences, your rooms and events that are not over, and your recent rivals."""
        return await self._read("/api/me", Me, signed=True)

    async def community(self) -> Community:
        """The community's name and rules, and who runs it."""
        return await self._read("/api/community", Community)

    async def report(
        self,
        about: Subject,
        reason: str,
        *,
        player: str | None = None,
        code: str | None = None,
        line: LineRef | None = None,
    ) -> None:
        """Tell the moderators of a player by id, a room or an event by code, or a chat line."""
        await self._ask(to_server.Report(about, checked_text(reason), player, code, line))

    async def share_url(self) -> str:
        """The server's address for links that other people open, which `url` may not be."""
        return (await self._read("/api/server", _About)).url

    async def create_tournament(
        self,
        settings: TournamentSettings | None = None,
        roster: Sequence[str] = (),
        invited: Sequence[str] = (),
    ) -> to_client.Created:
        """Create a tournament that you organise. `roster` is names in seed order."""
        request = to_server.CreateTournament(settings or TournamentSettings(), tuple(roster), tuple(invited))
        return cast(to_client.Created, await self._ask(request))

    async def follow(self, code: str) -> Tournament:
        """Follow a tournament, to watch, enter or organise it."""
        tournament = Tournament(
            self._nodes, checked_code(code), self._hello, await self._who(), self._patience
        )
        await tournament._connection.open()
        self._keep(tournament)
        return tournament

    async def tournament(self, code: str) -> TournamentInfo:
        """A tournament as it stands, read once."""
        return await self._read(f"/api/tournaments/{checked_code(code)}", TournamentInfo)

    async def tournaments(self, *, past: bool = False, offset: int = 0, limit: int = 20) -> TournamentPage:
        """Public tournaments that are to come or under way, or with `past` those that finished."""
        path = f"/api/tournaments?past={past:d}&offset={offset}&limit={limit}"
        return await self._read(path, TournamentPage)

    async def live_games(self, code: str) -> list[LiveGame]:
        """A tournament's games that are on, the closest first."""
        return (await self._read(f"/api/tournaments/{checked_code(code)}/live", LiveGames)).games

    async def create_trial(
        self, settings: TrialSettings | None = None, invited: Sequence[str] = ()
    ) -> to_client.Created:
        """Create a time trial that you organise. `invited` is players' names, for one that is not `open`."""
        request = to_server.CreateTrial(settings or TrialSettings(), tuple(invited))
        return cast(to_client.Created, await self._ask(request))

    def trial(self, code: str) -> Trial:
        """A time trial, to read, play or organise. Nothing is asked of the server yet."""
        return Trial(self, checked_code(code))

    async def trials(self, *, past: bool = False, offset: int = 0, limit: int = 20) -> TrialPage:
        """Listed trials that are open or to come, or with `past` those that closed."""
        return await self._read(f"/api/trials?past={past:d}&offset={offset}&limit={limit}", TrialPage)

    async def daily(self) -> Daily:
        """Today's daily deal. `trial(daily.trial).play()` starts it."""
        return await self._read("/api/daily", Daily, signed=True)

    async def race(self, code: str) -> RaceReport:
        """A race as it stands, or its result."""
        return await self._read(f"/api/races/{checked_code(code)}", RaceReport, signed=True)

    async def replay(self, code: str) -> Replay:
        return await self._read(f"/api/races/{checked_code(code)}/replay", Replay, signed=True)

    async def analysis(self, code: str, *, wait: bool = True) -> RaceAnalysis:
        """Splits, lead changes and losing moves. Without `wait`, it may not be `complete`."""
        while True:
            analysis = await self._read(
                f"/api/races/{checked_code(code)}/analysis", RaceAnalysis, signed=True
            )
            if analysis.complete or not wait:
                return analysis
            await asyncio.sleep(0.5)

    async def moves(self, code: str) -> str:
        """Each racer's line of play, as a moves file."""
        path = f"/api/races/{checked_code(code)}/moves.txt"
        return await self._nodes.first(partial(fetch_text, path=path, headers=self._signature()))

    async def results(self, after: str = "") -> ResultPage:
        """The public results that follow the `cursor` of an earlier page, or the first of all."""
        return await self._read(f"/api/results?after={quote(after)}", ResultPage)

    async def leaderboard(self, *, offset: int = 0, limit: int = 20) -> Leaderboard:
        return await self._read(f"/api/leaderboard?offset={offset}&limit={limit}", Leaderboard)

    async def player_page(self, name: str, *, offset: int = 0, limit: int = 20) -> PlayerPage:
        """A player's rating and records, and a page of their races."""
        return await self._read(f"{player_path(name)}?offset={offset}&limit={limit}", PlayerPage)

    async def best_times(self, name: str, *, offset: int = 0, limit: int = 20) -> BestTimes:
        """A player's fastest wins, one for each deal."""
        return await self._read(f"{player_path(name)}/best?offset={offset}&limit={limit}", BestTimes)

    async def rivals(self, name: str, *, offset: int = 0, limit: int = 20) -> Rivalries:
        return await self._read(f"{player_path(name)}/rivals?offset={offset}&limit={limit}", Rivalries)

    async def deal_page(self, deal: int, *, offset: int = 0, limit: int = 20) -> DealPage:
        """A deal's fastest wins, one for each player."""
        return await self._read(f"/api/deals/{deal}?offset={offset}&limit={limit}", DealPage)

    async def _read(self, path: str, kind: type[T], *, signed: bool = False) -> T:
        headers = self._signature() if signed else None
        return await self._nodes.first(lambda address: fetch_document(address, path, kind, headers))

    def _signature(self) -> dict[str, str]:
        """Says who reads, since a racer may not see rivals' moves, and a trial has a part for its reader."""
        return {} if self.token is None else {TOKEN_HEADER: quote(self.token)}

    async def _ask(self, request: to_server.Request | None, path: str = "/ws") -> to_client.Answer:
        wire, welcome = await self._nodes.first(partial(self._greet, path))
        try:
            self.player = welcome.player
            return welcome if request is None else await wire.request(request)
        finally:
            await wire.close()

    async def _greet(self, path: str, address: Address) -> tuple[Wire, to_client.Welcome]:
        wire = await Wire.open(address, path, lambda _: None)
        try:
            return wire, cast(to_client.Welcome, await wire.request(self._hello))
        except BaseException:
            await wire.close()
            raise

    async def _enter(self, code: str, *, seated: bool, caster_key: str | None) -> Room:
        room = Room(self._nodes, checked_code(code), self._hello, await self._who(), self._patience)
        await room._open(seated=seated, caster_key=caster_key)
        self._keep(room)
        return room

    async def _who(self) -> Player | None:
        if self.player is None and self.token is not None:
            await self.connect()
        return self.player

    def _keep(self, live: Live) -> None:
        self._live = [*(other for other in self._live if other.connection != "closed"), live]


def _has_begun(room: Room) -> bool:
    return room.phase != "open"
