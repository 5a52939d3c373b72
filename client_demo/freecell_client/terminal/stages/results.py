"""After the race: the podium, every result, and the way to a rematch."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from freecell_protocol.rooms import Racer

from ...sdk.room import Room
from ...wording import ordinal, outcome
from .. import phrases
from ..keys import Key
from ..lettering import centre, clip
from ..palette import BLACK_INK, GOLD, HEADING, MEDALS, MUTED
from ..widgets.canvas import Canvas
from ..widgets.chat import Chat
from ..widgets.rows import Rows
from ..widgets.standings import racer_name
from .stage import Stage

if TYPE_CHECKING:
    from ..screens.room import RoomPage

_STEP_WIDTH = 20
_STEP_HEIGHTS = {1: 3, 2: 2, 3: 1}


class Results(Stage):
    def __init__(self, page: "RoomPage", room: Room) -> None:
        super().__init__(page, room)
        self._table = Rows(
            lambda: room.standings,
            self._result,
            lambda racer: racer.seat,
            heading=lambda width: Text(f"{'RESULTS':{max(0, width - 25)}}{'':13} MOVES HINTS", HEADING),
            pinned=lambda racer: racer.seat == room.seat,
        )

    def compose(self) -> ComposeResult:
        yield Canvas(self._podium, classes="podium")
        with Horizontal(classes="halves"):
            yield self._table
            yield Chat(self.room)

    def title(self) -> Text:
        info = self.room.info
        if self.room.phase == "cancelled":
            return Text("cancelled", MUTED)
        return Text(f"#{info.deal}  {phrases.ending(info)}{', interrupted' * info.interrupted}", MUTED)

    def status(self) -> Text:
        me = self.room.me
        result = "" if me is None or self.room.phase == "cancelled" else phrases.own_result(me)
        rematch = "A rematch is open: press r." if self.room.info.has_rematch and self._may_rematch else ""
        return Text(f"{result} {rematch}".strip(), f"bold {GOLD}")

    @property
    def _may_rematch(self) -> bool:
        return self.room.seat is not None or self.room.is_host or self.room.info.rematch is not None

    def keys(self) -> list[Key]:
        room, keys = self.room, self._table.keys()
        if room.phase == "finished" and self._may_rematch and room.info.fixture is None:
            keys.append(Key("r", "rematch", self.page.rematch))
        if room.boards:
            keys.append(Key("b", "boards", self._show_boards))
        return keys

    def _show_boards(self) -> None:
        self.page.reviewing = True

    def _podium(self, width: int, height: int) -> list[Text]:
        placed = [racer for racer in self.room.standings[:3] if racer.status in ("finished", "unfinished")]
        if not placed:
            return [Text()] * (height // 2) + [centre(Text(phrases.ending(self.room.info), "bold"), width)]
        steps = [_step(racer, height - 1) for racer in (*placed[1:2], placed[0], *placed[2:])]
        return [centre(Text(" ").join(row), width) for row in zip(*steps, strict=True)]

    def _result(self, racer: Racer, width: int) -> Text:
        place = "" if racer.place is None else ordinal(racer.place)
        result = "" if racer.status == "waiting" else outcome(racer)
        return Text.assemble(
            (f"{place:5}", MEDALS.get(racer.place or 0, MUTED)),
            racer_name(self.room, racer, width - 30),
            f"{result:>13}{racer.moves:6}{racer.hints or '':6}",
        )


def _step(racer: Racer, height: int) -> list[Text]:
    """One racer on their step of the podium, top to bottom."""
    place = racer.place or 3
    colour = MEDALS.get(place, MUTED)
    block = [ordinal(place), *[""] * (_STEP_HEIGHTS.get(place, 1) - 1)]
    rows = [
        centre(Text(clip(racer.name, _STEP_WIDTH - 1), f"bold {colour}"), _STEP_WIDTH),
        centre(Text(outcome(racer)), _STEP_WIDTH),
        *(Text.assemble((word.center(_STEP_WIDTH), f"bold {BLACK_INK} on {colour}")) for word in block),
    ]
    rows = [*(Text() for _ in range(height - len(rows))), *rows]
    for row in rows:
        row.truncate(_STEP_WIDTH, pad=True)
    return rows
