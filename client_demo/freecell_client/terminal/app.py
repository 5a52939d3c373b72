"""The app: who is playing, on which server, and the way into a room and back."""

import contextlib
import traceback
from collections.abc import AsyncIterator
from typing import ClassVar

from rich.text import Text
from textual.app import App
from textual.binding import Binding, BindingType

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Listing
from freecell_protocol.to_client import Created

from .. import identity
from ..entering import take_part
from ..links import ChallengeLink, PrivateLink, TournamentLink, read_link
from ..sanitise import tame
from ..sdk.client import Client
from ..sdk.room import Room
from ..sdk.tournament import Tournament
from .lettering import sentence
from .palette import THEME
from .screens.lobby import Lobby
from .screens.page import Page
from .screens.quick import QuickPage
from .screens.room import RoomPage
from .screens.tournament import TournamentPage
from .screens.welcome import Welcome

_NO_SEAT = (ErrorCode.ROOM_FULL, ErrorCode.WRONG_PHASE, ErrorCode.REMOVED, ErrorCode.NOT_ALLOWED)
_LIST_PATIENCE = 3


class RaceApp(App[None]):
    """Opens on the lobby, after asking for a name if `client` has no player.

    `code` is a room to join from there, a tournament to enter or a ghost to race, and `quick` goes on to the
    quick-race queue. With `watching`, it shows only that room or tournament, and needs no name. `problem`
    says why the name that the player had will not do.
    """

    TITLE = "FreeCell Race"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "wide"), (130, "widest")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]

    def __init__(
        self,
        client: Client,
        *,
        share_url: str | None = None,
        code: str | TournamentLink | ChallengeLink | None = None,
        quick: bool = False,
        watching: Room | Tournament | None = None,
        caster_key: str | None = None,
        problem: str = "",
    ) -> None:
        super().__init__()
        self.client = client
        self.share_url = share_url or client.url
        """The server's address in links for other people."""
        self.last_page: RoomPage | None = None
        self.last_tournament: TournamentPage | None = None
        self.wants_quick_race = quick
        """The lobby, or the queue's own screen, acts on this once the player is back there."""
        self._code, self._watching, self._caster_key, self._problem = code, watching, caster_key, problem
        self.register_theme(THEME)
        self.theme = THEME.name

    def _fatal_error(self) -> None:
        """Textual's own traceback shows local variables, and so could show the player's token."""
        self.panic(Text(traceback.format_exc().replace("\x1b", "")))

    @property
    def player_name(self) -> str:
        return "" if self.client.player is None else tame(self.client.player.name)

    @property
    def kept_seat(self) -> str | None:
        """The code of the last room, if the player left it with their race still to run."""
        room = None if self.last_page is None else self.last_page.room
        if room is None or room.is_over or room.me is None or room.me.status not in ("waiting", "racing"):
            return None
        return room.code

    @property
    def kept_entry(self) -> str | None:
        """The code of the last tournament, if the player has games left in it and no other race."""
        page, room = self.last_tournament, None if self.last_page is None else self.last_page.room
        if self.kept_seat is not None and room and room.info.fixture is None:
            return None
        return page.tournament.code if page is not None and page.has_games_ahead else None

    def is_here(self, url: str) -> bool:
        return url in (self.client.url, self.share_url)

    def on_mount(self) -> None:
        if isinstance(self._watching, Tournament):
            self.last_tournament = TournamentPage(self._watching)
            self.push_screen(self.last_tournament, lambda _: self.exit())
        elif self._watching is not None:
            self.push_screen(RoomPage(self._watching, caster_key=self._caster_key), lambda _: self.exit())
        elif self.client.player is None:
            self.push_screen(Welcome(lambda: self.switch_screen(Lobby(self._code)), self._problem))
        else:
            self.push_screen(Lobby(self._code))

    async def become(self, typed: str) -> None:
        """Sign in by a name or a private link, and remember it. Raises Refusal or OSError."""
        link = None
        with contextlib.suppress(ValueError):
            link = read_link(typed)
        if isinstance(link, PrivateLink):
            # A token goes only to the server that its link names.
            url = self.client.url if self.is_here(link.url) else link.url
            client = await identity.adopt(url, link.token)
            if url != self.client.url:
                self.share_url = await client.share_url()
        elif "://" in typed or "/link" in typed:
            raise Refusal(
                ErrorCode.BAD_TOKEN, "that is not a private link; one ends in /link#token= and a secret"
            )
        else:
            client = await identity.sign_in(self.client.url, typed)
        earlier, self.client, self.last_page = self.client, client, None
        self.last_tournament = None
        await earlier.close()

    def room_lists(self) -> AsyncIterator[list[Listing]]:
        """The public rooms as they change. It raises soon after the server is lost."""
        return Client(self.client.url, patience=_LIST_PATIENCE).rooms()

    async def open_room(self, code: str, *, seated: bool, caster_key: str | None = None) -> Room:
        """Take a seat or watch. Someone who can have no seat watches."""
        try:
            return await (
                self.client.join(code) if seated else self.client.watch(code, caster_key=caster_key)
            )
        except Refusal as refusal:
            if not seated or refusal.code not in _NO_SEAT:
                raise
            return await self.client.watch(code)

    async def enter(
        self, code: str, *, seated: bool, created: Created | None = None, caster_key: str | None = None
    ) -> None:
        """Open a room and `visit` it."""
        caster_key = None if seated else caster_key or (created.caster_key if created else self._caster_key)
        room = await self.open_room(code, seated=seated, caster_key=caster_key)
        notice = ""
        if seated and room.seat is None and not room.is_over:
            why = "There is no seat for you" if room.phase == "open" else "This race has started"
            notice = f"{why}, so you are watching."
        await self.visit(room, created=created, caster_key=caster_key, notice=notice)

    async def visit(
        self,
        room: Room,
        *,
        created: Created | None = None,
        caster_key: str | None = None,
        notice: str = "",
        from_queue: bool = False,
    ) -> None:
        """Show a room over the present screen until the player leaves it, and close it.

        Call it in `Page.attempt`. Other work can end the visit with `last_page.close()`.
        """
        self.last_page = RoomPage(
            room, created=created, caster_key=caster_key, notice=notice, from_queue=from_queue
        )
        await self.push_screen_wait(self.last_page)

    async def quick_races(self) -> None:
        """Queue and race until the player has had enough."""
        await self.push_screen_wait(QuickPage())

    async def attend(self, link: TournamentLink, *, enter: bool) -> None:
        """Show a tournament until the player leaves it. Someone who cannot `enter` it watches."""
        tournament, notice = await self.client.follow(link.code), ""
        if enter:
            try:
                await take_part(tournament, link.key)
            except Refusal as refusal:
                notice = sentence(str(refusal))
        self.last_tournament = TournamentPage(tournament, notice=notice)
        await self.push_screen_wait(self.last_tournament)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        if isinstance(self.screen, Page):
            self.screen.tell("Copied, if your terminal allows it. If not, hold shift and select it.")
