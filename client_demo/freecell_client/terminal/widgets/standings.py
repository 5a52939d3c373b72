"""Who is ahead."""

from rich.text import Text

from freecell_protocol.rooms import Racer

from ...sdk.room import Room
from ...wording import clock
from ..palette import BAD, FAINT, GOLD, GOOD, HEADING, MUTED
from ..text_layout import clip, fit, spread
from .rows import Rows

_SHORT = {"forfeited": "out", "disqualified": "DQ"}


def racer_name(room: Room, racer: Racer, width: int) -> Text:
    """Exactly `width` wide. The labels are never what is cut off."""
    mine = racer.seat == room.seat
    away = not racer.is_scripted and racer.player not in room.online and not room.is_over and not mine
    program = racer.bot and not racer.is_scripted  # The server's own bots are named as such.
    labels = {" you": mine, " bot": program, " ghost": racer.ghost is not None, " away": away}
    label = "".join(word for word, applies in labels.items() if applies)
    name = Text(clip(racer.name, width - len(label)), f"bold {GOLD}" if mine else "")
    text = Text.assemble(name, (label, f"italic {MUTED}"))
    text.truncate(max(0, width), pad=True)
    return text


def progress_bar(cards_home: int, width: int, colour: str) -> Text:
    done = cards_home * width // 52 or min(1, cards_home)
    return Text.assemble(("━" * done, colour), ("·" * (width - done), FAINT))


def places_of(standings: list[Racer]) -> dict[int, int]:
    """By seat. Until the end they are as things stand, and an exact tie shares one."""
    order = [racer.live_order for racer in standings]
    return {racer.seat: racer.place or order.index(racer.live_order) + 1 for racer in standings}


class Standings(Rows[Racer]):
    def __init__(self, room: Room) -> None:
        super().__init__(
            lambda: room.standings,
            self._racer,
            lambda racer: racer.seat,
            heading=self._title,
            pinned=lambda racer: racer.seat == room.seat,
        )
        self._room = room
        self._places: dict[int, int] = {}

    def redraw(self) -> None:
        self._places = places_of(self._room.standings)
        super().redraw()

    def _title(self, width: int) -> Text:
        watching = f"{self._room.spectators} watching" if self._room.spectators else ""
        return spread(Text("CARDS HOME", HEADING), Text(watching, MUTED), width)

    def _racer(self, racer: Racer, width: int) -> Text:
        digits = len(str(len(self._places)))
        bar = max(5, (width - 8) // 3)
        if racer.time_ms is not None:
            result = Text(f"✓ {clock(racer.time_ms, tenths=bar > 5)}".rjust(bar + 3), GOOD)
        elif racer.status in _SHORT:
            result = Text(f"{_SHORT[racer.status]} {racer.cards_home:2}".rjust(bar + 3), MUTED)
        elif (verdict := self._room.verdicts.get(racer.seat)) and verdict.outlook == "dead_end":
            result = Text(f"dead end {racer.cards_home:2}".rjust(bar + 3), BAD)
        else:
            colour = GOLD if racer.seat == self._room.seat else GOOD
            result = progress_bar(racer.cards_home, bar, colour).append(f" {racer.cards_home:2}")
        place = fit(str(self._places.get(racer.seat, "")), digits + 1)
        name = racer_name(self._room, racer, width - digits - 2 - result.cell_len)
        return Text.assemble((place, MUTED), name, " ", result)
