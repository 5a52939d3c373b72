"""The app: its first screen, and the way into rooms, tournaments and trials, and back."""

import traceback
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from freecell_protocol.errors import Refusal
from freecell_protocol.to_client import Created

from ..entering import find_trial, take_part
from ..links import ChallengeLink, TournamentLink, TrialLink
from ..sdk.calls import Calls
from ..sdk.client import Client
from ..sdk.room import Room
from ..sdk.tournament import Tournament
from .keys import Key
from .palette import THEME
from .screens.lobby import Lobby
from .screens.navigator import Navigator, Notice
from .screens.quick import QuickPage
from .screens.room import RoomPage
from .screens.tournament import TournamentPage
from .screens.trial import PAGE_ROWS, TrialPage
from .screens.welcome import Welcome
from .session import Session
from .text_layout import sentence
from .tournament_phrases import call_words, loss_words


class RaceApp(Navigator):
    """Opens on the lobby, after asking for a name if `client` has no player.

    `code` is a room to join from there, a tournament to enter, a trial to open or a ghost to race, and
    `quick` goes on to the quick-race queue. With `watching`, it shows only that room, tournament or trial,
    and needs no name. `problem` says why the name that the player had will not do.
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
        code: str | TournamentLink | TrialLink | ChallengeLink | None = None,
        quick: bool = False,
        watching: Room | Tournament | TrialLink | None = None,
        caster_key: str | None = None,
        problem: str = "",
    ) -> None:
        super().__init__()
        self.session = Session(client, share_url, self._forget_pages)
        self.wants_quick_race = quick
        self._last_tournament: TournamentPage | None = None
        self._calls: dict[str, Calls] = {}
        self._code, self._watching, self._caster_key, self._problem = code, watching, caster_key, problem
        self.register_theme(THEME)
        self.theme = THEME.name

    def _fatal_error(self) -> None:
        """Textual's own traceback shows local variables, and so could show the player's token."""
        self.panic(Text(traceback.format_exc().replace("\x1b", "")))

    @property
    def kept_seat(self) -> str | None:
        room = None if self.last_page is None else self.last_page.room
        if room is None or room.is_over or room.me is None or room.me.status not in ("waiting", "racing"):
            return None
        return room.code

    @property
    def kept_entry(self) -> str | None:
        page, room = self._last_tournament, None if self.last_page is None else self.last_page.room
        if self.kept_seat is not None and room and room.info.fixture is None:
            return None
        return page.tournament.code if page is not None and page.has_games_ahead else None

    def notices(self) -> list[Notice]:
        due, lost = [], []
        for code, calls in self._calls.items():
            t = calls.tournament
            if self._shows_already(calls):
                calls.dismiss_loss()
                continue
            if calls.call is not None and t.failure is None:
                go = Key("ctrl+g", "go there", partial(self._answer_call, code))
                due.append(Notice(call_words(t.info, calls.call, t.now()), go))
            if (loss := calls.loss) is not None:
                dismiss = Key("ctrl+x", "dismiss", calls.dismiss_loss)
                lost.append(Notice(loss_words(t.info, loss), dismiss, is_bad=True))
        return due + lost

    def on_mount(self) -> None:
        if isinstance(self._watching, Tournament):
            self._calls[self._watching.code] = Calls(self._watching)
            self._last_tournament = TournamentPage(self._watching)
            self.push_screen(self._last_tournament, lambda _: self.exit())
        elif isinstance(self._watching, TrialLink):
            self.run_worker(self._watch_trial(self._watching))
        elif self._watching is not None:
            self.push_screen(RoomPage(self._watching, caster_key=self._caster_key), lambda _: self.exit())
        elif self.session.client.player is None:
            self.push_screen(Welcome(lambda: self.switch_screen(Lobby(self._code)), self._problem))
        else:
            self.push_screen(Lobby(self._code))

    async def enter(
        self, code: str, *, seated: bool, created: Created | None = None, caster_key: str | None = None
    ) -> None:
        caster_key = None if seated else caster_key or (created.caster_key if created else self._caster_key)
        room = await self.session.open_room(code, seated=seated, caster_key=caster_key)
        notice = ""
        if seated and room.seat is None and not room.is_over:
            why = "There is no seat for you" if room.phase == "open" else "This race has started"
            notice = f"{why}, so you are watching."
        await self.show_room(room, created=created, caster_key=caster_key, notice=notice)

    async def show_room(
        self,
        room: Room,
        *,
        created: Created | None = None,
        caster_key: str | None = None,
        notice: str = "",
        from_queue: bool = False,
    ) -> None:
        self.last_page = page = RoomPage(
            room, created=created, caster_key=caster_key, notice=notice, from_queue=from_queue
        )
        await self.push_screen_wait(page)

    async def quick_races(self) -> None:
        await self.push_screen_wait(QuickPage())

    async def show_tournament(self, link: TournamentLink, *, enter: bool) -> None:
        tournament, notice = await self.session.client.follow(link.code), ""
        if enter:
            try:
                await take_part(tournament, link.key)
            except Refusal as refusal:
                notice = sentence(str(refusal))
        earlier, self._calls[tournament.code] = self._calls.get(tournament.code), Calls(tournament)
        if earlier is not None:
            await earlier.tournament.close()
        self._last_tournament = TournamentPage(tournament, notice=notice)
        await self.push_screen_wait(self._last_tournament)

    async def show_trial(self, link: TrialLink) -> None:
        trial = await find_trial(self.session.client, link)
        await self.push_screen_wait(TrialPage(trial, await trial.read(limit=PAGE_ROWS)))

    async def _watch_trial(self, link: TrialLink) -> None:
        try:
            await self.show_trial(link)
        except (Refusal, OSError) as error:
            self.exit(return_code=1, message=Text(sentence(str(error))))
        else:
            self.exit()

    def _shows_already(self, calls: Calls) -> bool:
        """The tournament's own screen and the player's room both show the deadline, and the result."""
        screen = self.screen
        if isinstance(screen, TournamentPage):
            return screen.tournament is calls.tournament
        return isinstance(screen, RoomPage) and screen.room.code == calls.room

    def _answer_call(self, code: str) -> None:
        """Close screens down to the tournament's, or open it from the lobby. Any seat is kept."""
        while not isinstance(screen := self.screen, Lobby):
            if isinstance(screen, TournamentPage) and screen.tournament.code == code:
                screen.return_to_game()
                return
            screen.dismiss()
        screen.attempt(partial(self.show_tournament, TournamentLink(code), enter=False), once="call")

    def _forget_pages(self) -> None:
        self._calls.clear()
        self.last_page = self._last_tournament = None
