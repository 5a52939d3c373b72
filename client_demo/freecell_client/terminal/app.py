"""The app: its first screen, and the way into rooms, tournaments and trials, and back."""

import contextlib
import traceback
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from freecell_protocol.errors import Refusal
from freecell_protocol.online import RaceInvitation
from freecell_protocol.to_client import Created

from ..entering import find_trial, take_part
from ..links import ChallengeLink, TournamentLink, TrialLink
from ..sdk.calls import Calls
from ..sdk.client import Client
from ..sdk.inbox import Inbox
from ..sdk.room import Room
from ..sdk.tournament import Tournament
from .bell import Bell
from .keys import Key
from .palette import THEME
from .screens.lobby import Lobby
from .screens.navigator import Navigator, Notice
from .screens.page import Page
from .screens.quick import QuickPage
from .screens.room import RoomPage
from .screens.tournament import TournamentPage
from .screens.trial import PAGE_ROWS, TrialPage
from .screens.welcome import Welcome
from .session import Session
from .text_layout import clip, sentence
from .tournament_phrases import call_words, loss_words

_NEWS_SECONDS = 0.2


class RaceApp(Navigator):
    """Opens on the lobby, after asking for a name if `client` has no player.

    `code` is a room to join from there, a tournament to enter, a trial to open or a ghost to race, and
    `quick` goes on to the quick-race queue. With `watching`, it shows only that room, tournament or trial,
    and needs no name. `problem` says why the name that the player had will not do. `invitation` is
    for a new name, where that needs one.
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
        invitation: str | None = None,
    ) -> None:
        super().__init__()
        self.session = Session(client, share_url, self._player_changed, invitation)
        self.ringer = Bell(self.bell)
        self._rung_for: set[object] = set()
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
                due.append(Notice(call_words(t.info, calls.call, t.now()), [go]))
            if (loss := calls.loss) is not None:
                dismiss = Key("ctrl+x", "dismiss", calls.dismiss_loss)
                lost.append(Notice(loss_words(t.info, loss), [dismiss], is_bad=True))
        return due + self._invitation_notices() + lost

    def on_mount(self) -> None:
        self.set_interval(_NEWS_SECONDS, self._ring_for_news)
        self._go_online()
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

    def ask_who(self) -> None:
        self.push_screen(Welcome(self.pop_screen))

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

    async def follow(self, code: str) -> Tournament:
        if code not in self._calls or self._calls[code].tournament.connection == "closed":
            self._calls[code] = Calls(await self.session.client.follow(code))
        return self._calls[code].tournament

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
            if isinstance(screen, TournamentPage) and any(each.code == code for each in screen.stages):
                screen.return_to_game()
                return
            screen.dismiss()
        screen.attempt(partial(self.show_tournament, TournamentLink(code), enter=False), once="call")

    def _invitation(self) -> RaceInvitation | None:
        """The one to answer next. None interrupts a race against others, or a try whose clock runs."""
        if (page := self.last_page) is not None and page.is_open and self.kept_seat is not None:
            info = page.room.info
            if info.phase != "open" and (info.settings.size > 1 or info.parent is not None):
                return None
        inbox = self.session.inbox
        return next(iter(inbox.received), None) if inbox is not None else None

    def _invitation_notices(self) -> list[Notice]:
        invitation, inbox, page = self._invitation(), self.session.inbox, self.screen
        if invitation is None or inbox is None or not isinstance(page, Page):
            return []
        accept = partial(page.attempt, partial(self._accept, inbox, invitation.code), once="invitation")
        decline = partial(page.attempt, partial(inbox.decline, invitation.code), once="invitation")
        words = f"{clip(invitation.name, 20)} invites you to a {'rated ' * invitation.rated}race"
        return [Notice(words, [Key("ctrl+y", "accept", accept), Key("ctrl+n", "decline", decline)])]

    async def _accept(self, inbox: Inbox, code: str) -> None:
        await inbox.accept(code)
        if (page := self.last_page) is not None and page.is_open and self.kept_seat is not None:
            info = page.room.info
            # Or that race could start without them.
            if info.phase == "open" and info.fixture is None and info.parent is None:
                with contextlib.suppress(Refusal, OSError):
                    await page.room.leave()
        self.call_later(self._enter_from_lobby, code)

    def _enter_from_lobby(self, code: str) -> None:
        while not isinstance(screen := self.screen, Lobby):
            screen.dismiss()
        screen.attempt(partial(self.enter, code, seated=True))

    def _ring_for_news(self) -> None:
        """Ring once for each check-in, each room of a tournament and each invitation."""
        news: set[object] = {
            (code, calls.room)
            for code, calls in self._calls.items()
            if calls.call is not None and calls.call.kind != "paused"
        }
        if (invitation := self._invitation()) is not None:
            news.add(invitation)
        if news - self._rung_for:
            self.ringer.ring()
        self._rung_for = news

    def _go_online(self) -> None:
        """Someone who only watches has no lobby from which to take up an invitation."""
        if self._watching is None and self.session.client.player is not None:
            self.run_worker(self.session.stay_online(), group="online", exclusive=True)

    def _player_changed(self) -> None:
        self._calls.clear()
        self.last_page = self._last_tournament = None
        self._go_online()
