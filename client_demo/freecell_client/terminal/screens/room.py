"""A stay in a room, and in the rematches or tries that follow it."""

import asyncio
import contextlib
from functools import partial

from rich.text import Text

from freecell_protocol import to_client
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import room_link, trial_link

from ...entering import against_ghost
from ...sanitise import sanitise
from ...sdk.live import Update
from ...sdk.room import Room
from ..hosting import can_cancel
from ..keys import Key
from ..palette import BAD
from ..phrases import trial_of
from ..stages.racing import Racing
from ..stages.results import Results
from ..stages.stage import Stage
from ..stages.try_result import TryResult
from ..stages.waiting import Waiting
from ..stages.watching import Watching
from ..text_layout import clip, sentence
from ..widgets.connection import connection_light
from .help import HelpPage
from .page import Page
from .review import ReviewPage

_PARTING_SECONDS = 3


class RoomPage(Page):
    """Shows the stage that fits the room's phase and the player's part in it."""

    def __init__(
        self,
        room: Room,
        *,
        created: to_client.Created | None = None,
        caster_key: str | None = None,
        notice: str = "",
        from_queue: bool = False,
    ) -> None:
        super().__init__()
        self.room = room
        self.created = created
        """Set for the one who opened the room."""
        self.from_queue = from_queue
        """The player came from the quick-race queue, if only to race what it offered."""
        self.reviewing = False
        """Looking at the boards of a race that is over."""
        self.stage: Stage | None = None
        self._caster_key, self._notice = caster_key, notice
        self._listening = contextlib.ExitStack()
        self._listen()
        self._had_seat = room.seat is not None
        self._leaving = False

    @property
    def link(self) -> str:
        """Nobody else could open a sealed room, so its link is that of its trial."""
        site, trial = self.session.share_url, trial_of(self.room.info)
        if trial is not None and self.room.info.sealed:
            return sanitise(trial_link(site, trial.code))
        return sanitise(room_link(site, self.room.code))

    @property
    def has_name(self) -> bool:
        return self.session.client.player is not None

    @property
    def holds_seat(self) -> bool:
        """The player has a seat here, although this connection may only be watching."""
        player = self.session.client.player
        return player is not None and any(
            racer.player == player.id and racer.status in ("waiting", "racing")
            for racer in self.room.racers.values()
        )

    @property
    def is_open(self) -> bool:
        return self in self.app.screen_stack

    @property
    def is_in_use(self) -> bool:
        """The player is typing a line, or looking over the final boards or the review."""
        return self.reviewing or self.has_class("asking") or isinstance(self.app.screen, ReviewPage)

    def title_line(self) -> tuple[Text, Text]:
        room, part = self.room, self.room.info.fixture or trial_of(self.room.info)
        left = Text.assemble((clip(part.title, 30) if part else clip(room.code, 12), "bold"), "  ")
        return left + (self.stage.title() if self.stage else Text()), connection_light(room, room.pending)

    def status(self) -> Text:
        if (failure := self.room.failure) is None:
            return self.stage.status() if self.stage else Text()
        if self._replaced:
            return Text("Your seat was taken over in another window. Enter takes it back.", f"bold {BAD}")
        return Text(sentence(str(failure)), f"bold {BAD}")

    def keys(self) -> list[Key]:
        if self.room.failure is not None:
            again = "play here" if self._replaced else "try again"
            return [Key("enter", again, self._reconnect), Key("q", "leave", self.close)]
        keys = self.stage.keys() if self.stage else []
        info = self.room.info
        talk = Key("t", "talk", partial(self.ask, "Say:", self._say))
        shared = [
            *([talk] if self.has_name and not info.sealed else []),
            Key("y", "", lambda: self.copy(self.link)),
            Key("m", "", self.toggle_bell),
            Key("?", "help", lambda: self.app.push_screen(HelpPage())),
            Key("q", "back" if info.fixture or trial_of(info) else "leave", self._ask_to_leave),
        ]
        if self.room.is_host and can_cancel(self.room.info, self.room.racers.values()):
            keys.append(Key("k", "", partial(self.confirm, "Cancel this room for everyone?", self._cancel)))
        return keys + [key for key in shared if key.name not in {own.name for own in keys}]

    def typed(self, key: str) -> bool:
        self._set_stage()
        return self.room.failure is None and self.stage is not None and self.stage.typed(key)

    def pasted(self, text: str) -> None:
        if self.stage is not None and self.room.failure is None:
            self.stage.pasted(text)

    def redraw(self) -> None:
        self._set_stage()
        super().redraw()

    def on_mount(self) -> None:
        self._set_stage()
        if self.created is not None and self.created.warning:
            self.tell(sentence(self.created.warning), bad=True)
        elif self._notice:
            self.tell(self._notice)

    async def on_unmount(self) -> None:
        self._listening.close()
        room = self.room
        if room.pending and room.connection == "online":
            with contextlib.suppress(Refusal, OSError):
                async with asyncio.timeout(_PARTING_SECONDS):
                    await room.settled()
        await room.close()

    def close(self) -> None:
        """Go back to the screen that led here. The seat is kept."""
        if self.is_open:
            self._uncover()
            self.dismiss()

    def take_seat(self) -> None:
        self.attempt(self.room.sit, once="move")

    def invite(self) -> None:
        self.ask(
            "Name of a player who is online:", lambda name: self.attempt(partial(self.room.invite, name))
        )

    def rematch(self) -> None:
        """Go on to the room that follows this one, and open it if nobody has."""

        async def follow() -> None:
            room = self.room
            # Whoever may ask does, since the room that is named may have been closed.
            created = await room.rematch() if room.seat is not None or room.is_host else None
            code = created.code if created else room.info.rematch or ""
            following = await self.session.open_room(
                code, seated=room.seat is not None, caster_key=self._caster_key
            )
            await self._move_to(following)
            self.created = created
            if following.seat is not None and following.phase == "open":
                await following.ready()

        self.attempt(follow, once="move")

    def race_ghost(self, seat: int) -> None:
        """Go on to a room in which that seat's run is the rival."""

        async def follow() -> None:
            await self._move_to(await against_ghost(self.session.client, self.room.code, seat))
            self.created = self._caster_key = None

        self.attempt(follow, once="move")

    def next_try(self, index: int) -> None:
        """Go on to a try at that deal of this room's trial."""

        async def follow() -> None:
            if (trial := trial_of(self.room.info)) is not None:
                await self._move_to(await self.session.client.trial(trial.code).play(index))

        self.attempt(follow, once="move")

    def review(self) -> None:
        """Open the review on the player's own game, or else the winner's."""
        self.app.push_screen(ReviewPage(self.room, (self.room.me or self.room.standings[0]).seat))

    def queue_again(self) -> None:
        self.navigator.wants_quick_race = True
        self.close()

    @property
    def _replaced(self) -> bool:
        return isinstance(self.room.failure, Refusal) and self.room.failure.code == ErrorCode.REPLACED

    def _set_stage(self) -> None:
        room = self.room
        kind: type[Stage] = Watching
        if room.is_over and room.info.sealed:
            kind = TryResult
        elif room.is_over:
            kind = Watching if self.reviewing else Results
        elif room.phase != "running":
            kind = Waiting
        elif room.me is not None and room.me.status == "racing":
            kind = Racing
        if type(self.stage) is kind and self.stage.room is room:
            return
        if not (bodies := self.query("#body")) or not self.is_running:
            return
        if self.stage is not None:
            self.stage.display = False
            self.stage.remove()
            self.withdraw_question()
            self._uncover()
        self.stage = kind(self, room)
        bodies.first().mount(self.stage)

    def _uncover(self) -> None:
        while self in self.app.screen_stack[:-1]:
            self.app.pop_screen()

    def _listen(self) -> None:
        """To `room`, in place of any earlier one."""
        self._listening.close()
        self._listening.callback(self.room.listen(self._updated))
        self._listening.callback(self.navigator.ringer.follow(self.room))

    def _updated(self, update: Update) -> None:
        if isinstance(update, to_client.Refused):
            self.tell(f"Move taken back: {update.message}.", bad=True)
        elif self._had_seat and self.room.seat is None and not self._leaving:
            self.tell("You no longer have a seat in this room, so you are watching.", bad=True)
        self._had_seat = self.room.seat is not None
        if isinstance(update, to_client.Snapshot):
            # The cards must not wait for the next tick: everyone starts at the same moment.
            self.call_later(self.redraw)

    async def _move_to(self, room: Room) -> None:
        earlier, self.room = self.room, room
        self._listen()
        self._had_seat, self.reviewing = room.seat is not None, False
        self.redraw()
        await earlier.close()

    def _reconnect(self) -> None:
        async def reconnect() -> None:
            seated = self.room.seat is not None
            room = await self.session.open_room(self.room.code, seated=seated, caster_key=self._caster_key)
            await self._move_to(room)

        self.attempt(reconnect, once="move")

    def _say(self, text: str) -> None:
        self.attempt(partial(self.room.say, text))

    def _cancel(self) -> None:
        self.attempt(self.room.cancel)

    def _ask_to_leave(self) -> None:
        room = self.room
        is_try = trial_of(room.info) is not None
        if isinstance(self.stage, Racing) or (is_try and room.phase == "countdown"):
            lost = (
                "Unsent moves are lost"
                if room.connection != "online" and room.pending
                else "The clock runs on"
            )
            self.confirm(f"Leave? {lost}, and your seat is kept.", self.close)
        elif room.info.fixture is not None or is_try:
            self.close()  # Its seats are reserved, so there is none to give up.
        elif isinstance(self.stage, Waiting) and room.seat is not None and room.connection == "online":
            self.attempt(self._give_up_seat, once="move")
        else:
            self.close()

    async def _give_up_seat(self) -> None:
        self._leaving = True
        with contextlib.suppress(Refusal, OSError):
            async with asyncio.timeout(_PARTING_SECONDS):
                await self.room.leave()
        self.close()
