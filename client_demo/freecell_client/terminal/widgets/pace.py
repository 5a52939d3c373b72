"""In a trial: how many cards others had home at this second of their own runs."""

import asyncio
from bisect import bisect_right

from rich.text import Text

from freecell_protocol.errors import Refusal
from freecell_protocol.trials import PaceRun

from ...sdk.room import Room
from ...wording import clock
from ..palette import GOLD, GOOD, HEADING, MUTED
from ..text_layout import clip, spread
from .canvas import Canvas
from .standings import progress_bar

_RETRY_SECONDS = 2


class PaceBars(Canvas):
    def __init__(self, room: Room) -> None:
        super().__init__(self._bars)
        self._room = room
        self._runs: list[PaceRun] | None = None

    def on_mount(self) -> None:
        self.run_worker(self._fetch())

    async def _fetch(self) -> None:
        while self._runs is None and self._room.failure is None:
            try:
                self._runs = await self._room.pace()
            except (Refusal, OSError):  # The game goes on without them meanwhile.
                await asyncio.sleep(_RETRY_SECONDS)

    def _bars(self, width: int, _: int) -> list[Text]:
        room, now = self._room, self._room.now()
        elapsed = now - (room.info.starts_at or now)
        lines = [Text("CARDS HOME AT THIS SECOND", HEADING), Text("You", f"bold {GOLD}")]
        lines.append(_bar(room.game.board.cards_home, width, GOLD))
        for run in self._runs or ():
            lines += [_label(run, elapsed, width), _bar(bisect_right(run.home_ms, elapsed), width, GOOD)]
        if self._runs == []:
            lines += [Text(), Text("No pace to chase.", MUTED)]
        return lines


def _bar(cards_home: int, width: int, colour: str) -> Text:
    return progress_bar(cards_home, width - 3, colour).append(f" {cards_home:2}")


def _label(run: PaceRun, elapsed: int, width: int) -> Text:
    """The role, the mark of a bot and the result are never what is cut off."""
    result = Text()
    if elapsed >= run.ended_ms:
        has_won = len(run.home_ms) == 52
        result = Text(f"✓ {clock(run.ended_ms, tenths=False)}", GOOD) if has_won else Text("out", MUTED)
    role = f"{clip(run.role, 8)} "
    mark = " bot" * (run.bot and run.role != "bot")
    name = clip(run.name, width - len(role) - len(mark) - result.cell_len - 1)
    return spread(Text.assemble((role, MUTED), name, (mark, f"italic {MUTED}")), result, width)
