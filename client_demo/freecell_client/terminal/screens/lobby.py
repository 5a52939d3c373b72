"""The first screen: ways to start a race, and the rooms, tournaments and trials that are open."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from freecell_protocol.community import Notice
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.online import Activity, Online
from freecell_protocol.rooms import Listing, Settings, Strength
from freecell_protocol.tournaments import TournamentListing
from freecell_protocol.trials import TrialListing

from ...entering import against_bot, against_ghost, sit_ready, what_code_names
from ...links import (
    ChallengeLink,
    Destination,
    PrivateLink,
    RoomLink,
    TournamentLink,
    TrialLink,
    deal_number,
    read_link,
)
from ...sanitise import sanitise
from ..keys import Key
from ..palette import BAD, GOLD, GOOD, HEADING, MUTED
from ..text_layout import clip, fit, sentence, wrap
from ..widgets.canvas import Canvas
from ..widgets.rows import Rows
from .help import HelpPage
from .identity import IdentityPage
from .new_room import NewRoom
from .page import Page

_RETRY_SECONDS = 2
_EVENTS_SECONDS = 3
_STRENGTHS: tuple[Strength, ...] = ("easy", "medium", "hard", "expert")
_PRACTICE_SECONDS = 86_400
_SHUT_OUT = (ErrorCode.BANNED, ErrorCode.BAD_TOKEN)
_ELSEWHERE = "That link is for another server. Quit, and run: freecell-race play LINK"

_Listed: TypeAlias = Activity | Listing | TournamentListing | TrialListing


class _Menu(Canvas):
    def __init__(self, groups: dict[str, list[Key]]) -> None:
        super().__init__(lambda *_: [line for line, _ in self._entries], classes="menu")
        self._entries: list[tuple[Text, Key | None]] = []
        for heading, keys in groups.items():
            self._entries.append((Text(heading, HEADING), None))
            self._entries += [
                (Text.assemble((key.cap, f"bold {GOLD}"), "  ", key.label), key) for key in keys
            ]
            self._entries.append((Text(), None))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y < len(self._entries) and (key := self._entries[at.y][1]):
            key.press()


class Lobby(Page):
    """`first` is a room to go straight into, a tournament to enter, a trial to open, or a ghost to race."""

    def __init__(self, first: str | TournamentLink | TrialLink | ChallengeLink | None = None) -> None:
        super().__init__()
        self._first = first
        self._listings: list[Listing] | None = None
        self._tournaments: list[TournamentListing] = []
        self._trials: list[TrialListing] = []
        self._own_rooms: list[Activity] = []
        self._online: Online | None = None
        self._trouble = ""
        self._unread: list[Notice] = []
        self._dismissed: set[Notice] = set()
        """An answer that was on its way may still have these."""
        self._shut_out: Refusal | None = None
        self._news = Canvas(lambda width, _: self._news_lines(width), classes="news")
        self._settings = Settings()
        self._menu = {
            "RACE PEOPLE": [
                Key("f", "Quick race", self._quick_race),
                Key("d", "Daily deal", partial(self._open_trial, TrialLink(None))),
                Key("n", "New room", lambda: self.app.push_screen(NewRoom(self._settings, self._create))),
                Key("j", "Join by code", lambda: self.ask("Room code or link:", self._join_typed)),
            ],
            "RACE A BOT": [
                Key(str(n), strength.title(), partial(self._go, partial(self._race_bot, strength)))
                for n, strength in enumerate(_STRENGTHS, 1)
            ],
            "ON YOUR OWN": [Key("p", "Practise a deal", self._ask_deal)],
            "YOU": [
                Key("i", "Identity", lambda: self.app.push_screen(IdentityPage())),
                Key("m", "Bell on or off", self.toggle_bell),
            ],
        }
        self._rooms = Rows[_Listed](
            self._listed,
            _row,
            _code_of,
            heading=self._heading,
            empty=lambda: "" if self._listings is None else "\nNo rooms yet. Press f for a quick race.",
            activate=partial(self._open, join=True),
            classes="rooms",
        )

    def body(self) -> ComposeResult:
        yield _Menu(self._menu)
        yield Vertical(self._news, self._rooms)

    def redraw(self) -> None:
        self._news.styles.height = len(self._news_lines(self._rooms.size.width))
        super().redraw()

    def title_line(self) -> tuple[Text, Text]:
        where = Text(f"{clip(self.session.player_name, 24)} at {self.session.client.url}", MUTED)
        return Text.assemble(("♠ ", GOLD), ("FreeCell Race", "bold")), where

    def keys(self) -> list[Key]:
        keys = [key._replace(label="") for group in self._menu.values() for key in group]
        if (listing := self._rooms.chosen) is not None:
            keys += [
                Key("enter", "join", partial(self._open, listing, join=True)),
                Key("w", "watch", partial(self._open, listing, join=False)),
            ]
        if (code := self.navigator.kept_entry) is not None:
            keys.append(
                Key("r", f"return to {code}", partial(self._attend, TournamentLink(code), enter=False))
            )
        elif (code := self.navigator.kept_seat) is not None:
            keys.append(Key("r", f"return to {clip(code, 12)}", partial(self._enter, code, seated=True)))
        if self._shut_out is not None and self._shut_out.code == ErrorCode.BAD_TOKEN:
            keys.append(Key("s", "sign in", self.navigator.ask_who))
        elif self._shut_out is None and (notices := self._notices_left):
            keys.append(Key("x", "dismiss", partial(self.attempt, partial(self._dismiss, notices[0]))))
        return [
            *keys,
            *self._rooms.keys(),
            Key("?", "help", lambda: self.app.push_screen(HelpPage())),
            Key("q", "quit", self.app.exit),
        ]

    def status(self) -> Text:
        if self._trouble or (online := self._online) is None or not online.total:
            return Text(self._trouble, BAD)
        waiting = f", {online.waiting} waiting for a quick race" if online.waiting else ""
        return Text(f"{online.total} online{waiting}", MUTED)

    def pasted(self, text: str) -> None:
        try:
            self._join_typed(text)
        except ValueError as error:
            self.complain(error)

    def on_mount(self) -> None:
        if isinstance(self._first, TournamentLink):
            self._attend(self._first, enter=True)
        elif isinstance(self._first, TrialLink | ChallengeLink):
            self._go(partial(self._follow_link, self._first))
        elif self._first is not None:
            self._enter(self._first, seated=True)
        elif self.navigator.wants_quick_race:
            self._quick_race()

    def on_screen_resume(self) -> None:
        if not self.is_active:  # Another screen opened over it at once.
            return
        self.run_worker(self._follow_rooms(), group="rooms", exclusive=True)
        self.run_worker(self._poll_events(), group="rooms")
        self.run_worker(self._poll_people(), group="rooms")

    def on_screen_suspend(self) -> None:
        self.workers.cancel_group(self, "rooms")
        self._own_rooms = []  # They will have changed by the time the player is back.
        self._unread, self._shut_out = [], None

    async def _follow_rooms(self) -> None:
        while True:
            try:
                async for listings in self.session.room_lists():
                    self._listings, self._trouble = listings, ""
            except (Refusal, OSError):
                self._listings, self._trouble = None, "The server cannot be reached. Trying again…"
            await asyncio.sleep(_RETRY_SECONDS)

    async def _poll_events(self) -> None:
        while True:
            with contextlib.suppress(Refusal, OSError):  # The room list reports the trouble.
                self._tournaments = (await self.session.client.tournaments()).tournaments
                listed = (await self.session.client.trials()).trials
                self._trials = [each for each in listed if each.date is None]  # The daily deal has a key.
            await asyncio.sleep(_EVENTS_SECONDS)

    async def _poll_people(self) -> None:
        while True:
            try:
                me = await self.session.client.me()
                self._own_rooms = [each for each in me.activities if each.kind == "room"]
                self._unread, self._shut_out = me.notices[::-1], None
                self._online = await self.session.client.online()
            except Refusal as refusal:
                if refusal.code in _SHUT_OUT:
                    self._shut_out = refusal
            except OSError:
                pass  # The room list reports the trouble.
            await asyncio.sleep(_EVENTS_SECONDS)

    @property
    def _notices_left(self) -> list[Notice]:
        return [each for each in self._unread if each not in self._dismissed]

    async def _dismiss(self, notice: Notice) -> None:
        await self.session.client.account.dismiss(notice.id)
        self._dismissed.add(notice)

    def _news_lines(self, width: int) -> list[Text]:
        """Why the player is shut out, or else their oldest notice."""
        if self._shut_out is not None:
            heading, text = "", Text(sentence(sanitise(str(self._shut_out))), f"bold {BAD}")
        elif notices := self._notices_left:
            heading = "NOTICE" + f" 1 OF {len(notices)}" * (len(notices) > 1)
            text = Text(sanitise(notices[0].text), GOLD)
        else:
            return []
        return [Text(heading, HEADING), *wrap(text, max(20, width))]

    def _listed(self) -> list[_Listed]:
        """The player's own rooms come first, listed or not."""
        own = {each.code for each in self._own_rooms}
        others = [each for each in self._listings or [] if each.code not in own]
        return [*self._own_rooms, *others, *self._tournaments, *self._trials]

    def _heading(self, width: int) -> Text:
        words = ("CODE", "HOST OR EVENT") if self._tournaments or self._trials else ("ROOM", "HOST")
        return Text(_columns(*words, "SEATS", "", width), HEADING)

    def _open(self, listing: _Listed, *, join: bool) -> None:
        if isinstance(listing, Activity | Listing):
            self._enter(listing.code, seated=join)
        elif isinstance(listing, TrialListing):
            self._open_trial(TrialLink(listing.trial))
        else:
            self._attend(TournamentLink(listing.tournament), enter=join)

    def _attend(self, link: TournamentLink, *, enter: bool) -> None:
        self._go(partial(self.navigator.show_tournament, link, enter=enter))

    def _open_trial(self, link: TrialLink) -> None:
        self._go(partial(self.navigator.show_trial, link))

    def _go(self, work: Callable[[], Awaitable[object]]) -> None:
        async def go() -> None:
            await work()
            if self.navigator.wants_quick_race:
                await self.navigator.quick_races()

        self.attempt(go, once="room")

    def _quick_race(self) -> None:
        self._go(self.navigator.quick_races)

    def _enter(self, code: str, *, seated: bool) -> None:
        self._go(partial(self.navigator.enter, code, seated=seated))

    def _join_typed(self, typed: str) -> None:
        link = read_link(typed)
        # Every server has a daily deal, so the wrong one would not be refused as a wrong code is.
        if (
            isinstance(link, TrialLink)
            and link.code is None
            and link.url
            and not self.session.is_here(link.url)
        ):
            raise ValueError(_ELSEWHERE)
        if isinstance(link, PrivateLink):
            raise ValueError("that is a private link: press i to use it")
        self._go(partial(self._follow_link, link))

    async def _follow_link(self, link: Destination) -> None:
        navigator, session = self.navigator, self.session
        try:
            if isinstance(link, RoomLink) and link.url is None:
                link = await what_code_names(session.client, link.code)
            if isinstance(link, RoomLink):
                # A caster key goes only to the server that its link names.
                caster_key = link.caster_key if session.is_here(link.url or "") else None
                await navigator.enter(link.code, seated=link.caster_key is None, caster_key=caster_key)
            elif isinstance(link, TrialLink):
                await navigator.show_trial(link)
            elif isinstance(link, ChallengeLink):
                await navigator.show_room(await against_ghost(session.client, link.code, link.seat))
            else:
                await navigator.show_tournament(link, enter=True)
        except Refusal:
            if link.url is None or session.is_here(link.url):
                raise
            self.tell(_ELSEWHERE, bad=True)

    def _create(self, settings: Settings, seated: bool) -> None:
        self._settings = settings

        async def create() -> None:
            created = await self.session.client.create(settings)
            await self.navigator.enter(created.code, seated=seated, created=created)

        self._go(create)

    def _ask_deal(self) -> None:
        self.ask("Deal number, or r for a random one:", self._practise)

    def _practise(self, typed: str) -> None:
        deal = None if typed.lower() == "r" else deal_number(typed)
        settings = Settings(
            public=False, size=1, deal=deal, hints=True, countdown=0, time_limit=_PRACTICE_SECONDS
        )

        async def practise() -> None:
            client = self.session.client
            created = await client.create(settings)
            await self.navigator.show_room(await sit_ready(client, created.code), created=created)

        self._go(practise)

    async def _race_bot(self, strength: Strength) -> None:
        self.tell("Dealing…")
        room = await against_bot(self.session.client, strength)
        self.clear_message()
        await self.navigator.show_room(room)


def _code_of(listing: _Listed) -> str:
    if isinstance(listing, Activity | Listing):
        return listing.code
    return listing.trial if isinstance(listing, TrialListing) else listing.tournament


def _row(listing: _Listed, width: int) -> Text:
    if isinstance(listing, Activity):
        return _own_room(listing, width)
    if isinstance(listing, Listing):
        return _listing(listing, width)
    return _trial(listing, width) if isinstance(listing, TrialListing) else _event(listing, width)


def _columns(code: str, host: str, seats: str, state: str, width: int) -> str:
    return f"{fit(code, 7)} {fit(host, min(32, width - 35))} {seats:>7}  {state}"


def _own_room(room: Activity, width: int) -> Text:
    name = f"{fit(room.code, 7)} {fit(room.name, min(32, width - 35))}  "
    return Text.assemble(name, (clip(room.text, 25), f"bold {GOLD}" if room.urgent else GOLD))


def _listing(listing: Listing, width: int) -> Text:
    settings = listing.settings
    joinable = listing.phase == "open" and listing.racers < settings.size
    state = "open" if joinable else {"open": "full", "countdown": "starting"}.get(listing.phase, "racing")
    return Text.assemble(
        _columns(listing.code, listing.host or "", f"{listing.racers}/{settings.size}", "", width),
        (f"{state:9}", GOOD if joinable else MUTED),
        ("" if settings.deal is None else f"#{settings.deal}", MUTED),
    )


def _event(listing: TournamentListing, width: int) -> Text:
    joinable = listing.open and listing.phase != "running"
    why_not = "paused" if listing.paused else "on" if listing.phase == "running" else "roster"
    return Text.assemble(
        _columns(listing.tournament, listing.name, str(listing.entrants), "", width),
        ("tournament ", GOLD),
        ("open", GOOD) if joinable else (why_not, MUTED),
    )


def _trial(listing: TrialListing, width: int) -> Text:
    joinable = listing.settings.open and listing.phase == "open"
    why_not = "invited" if listing.phase == "open" else listing.phase
    return Text.assemble(
        _columns(listing.trial, listing.settings.name, str(listing.players), "", width),
        ("trial ", GOLD),
        ("open", GOOD) if joinable else (why_not, MUTED),
    )
