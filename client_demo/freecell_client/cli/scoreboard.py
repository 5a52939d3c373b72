"""Progress bars and a podium, for commands that are not the full-screen app."""

from collections.abc import Iterable

from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from freecell_protocol.rooms import Racer
from freecell_protocol.text import plain

from ..wording import clock, ghost_mark, ordinal, outcome

_MEDALS = {1: "bold gold1", 2: "bold grey74", 3: "bold dark_orange3"}


def progress(racers: Iterable[Racer]) -> Table:
    table = Table.grid(padding=(0, 2))
    for racer in racers:
        bar = ProgressBar(total=52, completed=racer.cards_home, width=30, complete_style="cyan")
        done = "" if racer.time_ms is None else clock(racer.time_ms)
        table.add_row(_name(racer), bar, f"{racer.cards_home:2}/52", f"{racer.moves:3} moves", done)
    return table


def podium(standings: Iterable[Racer]) -> Table:
    table = Table("Place", "Racer", "Result", "Moves", box=None, pad_edge=False)
    for racer in standings:
        place = "-" if racer.place is None else ordinal(racer.place)
        style = _MEDALS.get(racer.place or 0)
        table.add_row(place, _name(racer), outcome(racer), str(racer.moves), style=style)
    return table


def _name(racer: Racer) -> Text:
    return Text(plain(racer.name) + ghost_mark(racer))
