"""Waiting for a quick race. It takes the player to each race, and queues them again when they ask."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from freecell_protocol.errors import ErrorCode, Refusal

from ...entering import against_bot, against_ghost, sit_ready
from ...sdk.queue import Queue
from ...sdk.room import Room
from ...wording import clock
from ..keys import Key
from ..palette import BAD, GOLD, HEADING, MUTED
from ..phrases import count
from ..text_layout import centre, clip, sentence
from ..widgets.canvas import Canvas
from ..widgets.connection import connection_light
from .page import Page

_WENT_ON = (ErrorCode.REMOVED, ErrorCode.WRONG_PHASE)
_FETCH_SECONDS = 0.1


class QuickPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._queue: Queue | None = None
        self._instead: Callable[[], Awaitable[Room]] | None = None
        """Opens the race that the player took from the offer."""
        self._woken = asyncio.Event()
        self._news = ""
        """Why the player is in the queue once more."""
        self._failure = ""

    def body(self) -> ComposeResult:
        yield Canvas(self._wait, classes="banner")
        yield Canvas(self._offer, classes="prose")

    def title_line(self) -> tuple[Text, Text]:
        return Text("Quick race", "bold"), Text() if self._queue is None else connection_light(self._queue)

    def status(self) -> Text:
        return Text(self._failure, f"bold {BAD}") if self._failure else Text(self._news, GOLD)

    def keys(self) -> list[Key]:
        keys = [Key("enter", "try again", self._begin)] if self._failure else []
        keys += [key for key, _ in self._offered()]
        return [*keys, Key("q", "cancel", self.dismiss), Key("escape", "", self.dismiss)]

    def on_mount(self) -> None:
        self.set_interval(_FETCH_SECONDS, self._fetch_back)
        self._begin()

    def _begin(self) -> None:
        self._failure = ""
        self.attempt(self._race_on, once="queue")

    async def _race_on(self) -> None:
        try:
            while await self._race_once():
                pass
        except (Refusal, OSError) as error:
            self._failure = sentence(str(error))
        else:
            self.dismiss()

    async def _race_once(self) -> bool:
        """Wait, race, and say whether to queue again."""
        navigator = self.navigator
        navigator.wants_quick_race = False
        code = await self._wait_for_rivals()
        try:
            room = await (sit_ready(self.session.client, code) if self._instead is None else self._instead())
        except Refusal as refusal:
            if self._instead is None and refusal.code not in _WENT_ON:
                raise
            why = "That race went on without you." if self._instead is None else sentence(str(refusal))
            self._news = f"{why} You are back in the queue."
            return True
        self._news = ""
        await navigator.show_room(room, from_queue=True)
        if _is_stood_up(room):
            self._news = "Your rivals did not come, so you are back in the queue."
        return _is_stood_up(room) or navigator.wants_quick_race

    async def _wait_for_rivals(self) -> str:
        """The room's code, or nothing if the player took an offer first."""
        self._instead = None
        async with await self.session.client.queue() as queue:
            self._queue = queue
            queue.listen(lambda _: self._woken.set())
            try:
                while queue.code is None and self._instead is None:
                    if queue.failure is not None:
                        raise queue.failure
                    self._woken.clear()
                    await self._woken.wait()
            finally:
                self._queue = None
        if queue.code is not None:
            self._instead = None  # People are waiting for them.
            self.navigator.ringer.ring()
        return queue.code or ""

    def _fetch_back(self) -> None:
        if (page := self.navigator.last_page) is not None and _is_stood_up(page.room):
            page.close()

    def _offered(self) -> list[tuple[Key, str]]:
        """Each key with what it races."""
        queue = self._queue
        if queue is None or queue.connection != "online" or (offer := queue.offer) is None:
            return []
        client = self.session.client
        bot = Key("b", "bot", partial(self._take, partial(against_bot, client, offer.bot)))
        offered = [(bot, f"{'An' if offer.bot in ('easy', 'expert') else 'A'} {offer.bot} bot")]
        if (run := offer.ghost) is not None:
            race = partial(against_ghost, client, run.ghost.race, run.ghost.seat)
            words = f"The ghost of {clip(run.name, 32)}, who won in {clock(run.time_ms)}"
            offered.append((Key("g", "ghost", partial(self._take, race)), words))
        return offered

    def _take(self, race: Callable[[], Awaitable[Room]]) -> None:
        self._instead = race
        self._woken.set()

    def _wait(self, width: int, _: int) -> list[Text]:
        queue = self._queue
        if queue is None or queue.since is None:
            lines = [Text(), Text("You are not in the queue." if self._failure else "One moment…")]
        else:
            others = queue.waiting - 1
            company = f"You and {count(others, 'other')} are" if others > 0 else "Nobody else is"
            lines = [
                Text("Looking for rivals of about your rating"),
                Text(clock(queue.now() - queue.since, tenths=False), f"bold {GOLD}"),
                Text(f"{company} waiting."),
            ]
        return [Text(), *(centre(line, width) for line in lines)]

    def _offer(self, width: int, _: int) -> list[Text]:
        if not (offered := self._offered()):
            return []
        lines = [
            Text("OR RACE NOW, UNRATED", HEADING),
            *(Text.assemble((key.cap, f"bold {GOLD}"), "  ", words) for key, words in offered),
            Text(),
            Text("You stay in the queue until you choose one.", MUTED),
        ]
        margin = " " * max(0, (width - max(line.cell_len for line in lines)) // 2)
        return [Text(), *(Text.assemble(margin, line) for line in lines)]


def _is_stood_up(room: Room) -> bool:
    return room.info.quick and room.phase == "cancelled" and room.seat is not None
