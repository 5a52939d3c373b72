"""Other people's boards: for a spectator, for a racer who is done, and after the race."""

import asyncio
import contextlib
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from freecell_protocol.errors import Refusal

from ...sdk.room import Room
from ...wording import outcome
from .. import phrases
from ..keys import Key
from ..palette import GOLD, MUTED
from ..widgets.board import BoardView, Scene
from ..widgets.chat import Chat
from ..widgets.commentary import Commentary
from ..widgets.standings import Standings
from .stage import Stage, StagePage

_ANALYSED = 8
"""The solver looks at this many of the leaders' boards, and at the chosen one."""
_ASK_SECONDS = 0.25


class Watching(Stage):
    """It follows the leader until a racer is chosen."""

    def __init__(self, page: StagePage, room: Room) -> None:
        super().__init__(page, room)
        self._standings = Standings(room)
        if room.seat is not None:
            racing = (racer.seat for racer in room.standings if racer.status == "racing")
            self._standings.cursor = next(racing, room.seat)

    def compose(self) -> ComposeResult:
        yield BoardView(self._scene)
        with Vertical(classes="side"):
            yield self._standings
            yield Commentary(self.room, lambda: self._standings.chosen)
            yield Chat(self.room)

    def on_mount(self) -> None:
        self.run_worker(self._keep_analysing())

    def on_unmount(self) -> None:
        if self.page.is_running and self.room.connection == "online":
            self.page.attempt(partial(self._analyse, set()))

    def title(self) -> Text:
        room = self.room
        delay = 0 if room.sight == "live" else room.info.settings.spectator_delay
        boards = "final boards" if room.is_over else f"boards {phrases.spectating(delay)}"
        return self.deal_and_clock().append(f"  {boards}", MUTED if delay == 0 else GOLD)

    def status(self) -> Text:
        me, racer = self.room.me, self._standings.chosen
        line = Text() if me is None else Text(f"{phrases.own_result(self.room.info, me)}  ", f"bold {GOLD}")
        if (seat := self.room.info.last_left) is not None and seat != self.room.seat:
            winner = phrases.named(self.room.racers[seat], 24)
            return line.append(f"{winner} has won as the last racer left.", f"bold {GOLD}")
        if racer is None or racer is me:
            return Text.assemble(line)
        if me is not None:
            return Text.assemble(line, f"Watching {phrases.named(racer, 24)}.")
        hints = f", {phrases.count(racer.hints, 'hint')}" if racer.hints else ""
        facts = f": {outcome(racer)}, {phrases.count(racer.moves, 'move')}{hints}"
        return Text.assemble((phrases.named(racer, 40), "bold"), facts)

    def keys(self) -> list[Key]:
        standings = self._standings
        labels = {"up": "previous", "down": "next board"}
        keys = [key._replace(label=labels.get(key.name, "")) for key in standings.keys()]  # noqa: SIM118
        if standings.cursor is not None:
            keys.append(Key("l", "leader", self._follow_leader))
        if self.room.is_over:
            keys += [Key("b", "results", self._show_results), Key("escape", "", self._show_results)]
        elif self.room.seat is None and self.page.holds_seat:
            keys.append(Key("j", "play", self.page.take_seat))
        return keys + self.quick_race_keys() + self.disqualify_keys(standings.chosen, "disqualify")

    async def _keep_analysing(self) -> None:
        asked: set[int] = set()
        while True:
            shown = [*self.room.standings[:_ANALYSED], self._standings.chosen]
            seats = set() if self.page.holds_seat else {racer.seat for racer in shown if racer is not None}
            if seats != asked:
                asked = seats
                await self._analyse(seats)
            await asyncio.sleep(_ASK_SECONDS)

    async def _analyse(self, seats: set[int]) -> None:
        with contextlib.suppress(Refusal, OSError):  # The boards are worth watching without it.
            await self.room.analyse(sorted(seats))

    def _follow_leader(self) -> None:
        self._standings.cursor = None

    def _show_results(self) -> None:
        self.page.reviewing = False

    def _scene(self) -> Scene:
        racer = self._standings.chosen
        board = None if racer is None else self.room.boards.get(racer.seat)
        return Scene(board, notice="This room shows its boards once the race is over.")
