"""What the solver and the clock say of the board that is being watched."""

from collections.abc import Callable

from rich.text import Text

from freecell_protocol.rooms import Racer

from ...sdk.room import Room
from ...wording import clock
from ..analysis_phrases import outlook, split_time
from ..palette import BAD, GOOD, HEADING, MUTED
from ..phrases import named
from ..text_layout import wrap
from .canvas import Canvas

_COLOURS = {"winnable": GOOD, "dead_end": f"bold {BAD}", "unknown": MUTED}
_VERDICT_LINES = 2


class Commentary(Canvas):
    def __init__(self, room: Room, chosen: Callable[[], Racer | None]) -> None:
        super().__init__(self._lines_now)
        self._room, self._chosen = room, chosen

    def _lines_now(self, width: int, height: int) -> list[Text]:
        room, racer = self._room, self._chosen()
        if racer is None or racer.seat not in room.splits:
            return []
        verdict = room.verdicts.get(racer.seat)
        said = wrap(Text(outlook(verdict), MUTED if verdict is None else _COLOURS[verdict.outlook]), width)
        splits = room.splits[racer.seat]
        lines = [
            Text("ANALYSIS" if verdict is None else f"ANALYSIS AT MOVE {verdict.after}", HEADING),
            *(*said, Text())[:_VERDICT_LINES],
            Text("Cards" + "".join(f"{each.cards:>6}" for each in splits), MUTED),
            Text.assemble(("At   ", MUTED), *(f"{split_time(each):>6}" for each in splits)),
        ]
        changes = room.lead_changes if len(room.racers) > 1 else []
        for change in changes[::-1][: max(0, height - len(lines) - 1)]:
            if (leader := room.racers.get(change.seat)) is not None:
                at = f"{clock(change.time_ms, tenths=False)} "
                lines.append(Text.assemble((f"{at}lead: ", MUTED), named(leader, width - len(at) - 6)))
        return lines
