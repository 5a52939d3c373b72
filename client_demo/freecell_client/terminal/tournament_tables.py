"""Drawing a tournament's standings and its audit list."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.text import Text

from freecell_protocol.tournaments import Standing, TournamentInfo

from ..sanitise import sanitise
from .brackets import YOU
from .palette import GOLD, HEADING, MEDALS, MUTED
from .text_layout import fit, wrap
from .tournament_phrases import local_time

_FIGURES: dict[str, Callable[[Standing], float | None]] = {
    "SEED": lambda each: each.seed,
    "RATING": lambda each: each.rating,
    "WON": lambda each: each.wins,
    "DREW": lambda each: each.draws or None,
    "LOST": lambda each: each.losses,
    "PTS": lambda each: each.points,
    "BUCH": lambda each: each.buchholz,
    "GAMES": lambda each: each.game_difference,
    "S-B": lambda each: each.sonneborn_berger,
}
_NARROWEST_NAME = 8


def standings_table(t: TournamentInfo, width: int, me: int | None = None) -> list[Text]:
    """Before the start, the entrants in seed order."""
    if not t.standings:
        return [Text(" Nobody has entered yet.", MUTED)]
    shown = _FIGURES if t.matches else {heading: _FIGURES[heading] for heading in ("SEED", "RATING")}
    columns = {
        heading: ["" if (value := figure(each)) is None else f"{value:g}" for each in t.standings]
        for heading, figure in shown.items()
    }
    rows = [""] * (len(t.standings) + 1)
    for heading, values in columns.items():
        if any(values):
            wide = max(map(len, (heading, *values))) + 2
            rows = [row + value.rjust(wide) for row, value in zip(rows, (heading, *values), strict=True)]
    notes = [", ".join(filter(None, ["bot" * each.bot, _note(t, each)])) for each in t.standings]
    spare = width - 7 - len(rows[0]) - max(map(len, notes))
    names = max(_NARROWEST_NAME, min(spare, max(cell_len(sanitise(each.name)) for each in t.standings)))
    lines = [Text(f"{'':5}{'NAME':{names}}{rows[0]}", HEADING)]
    group = None
    for each, figures, note in zip(t.standings, rows[1:], notes, strict=True):
        if each.group != group:
            group = each.group
            lines.append(Text(f" GROUP {sanitise(group)}" if group else "", HEADING))
        mine = each.entrant == me
        lines.append(
            Text.assemble(
                (YOU if mine else " ", GOLD),
                (f"{each.place or '':>3} ", MEDALS.get(each.place or 0, MUTED)),
                (fit(each.name, names), f"bold {GOLD}" if mine else ""),
                figures,
                (f"  {note}", MUTED),
            )
        )
    return lines


def _note(t: TournamentInfo, each: Standing) -> str:
    if each.status == "eliminated":
        return "out" if t.phase == "running" else ""
    if each.status != "in":
        return f"{each.status}, not counted" if each.annulled else each.status
    if each.race is not None:
        return f"in {each.match}"
    notes = ["✓ checked in"] if t.phase == "check_in" and each.checked_in else []
    if each.player is None:
        notes.append("unclaimed")
    if each.qualified is not None and not t.matches:
        notes.append(sanitise(each.qualified))
    return ", ".join(notes)


def description_lines(t: TournamentInfo, width: int) -> list[Text]:
    lines = t.settings.description.splitlines()
    return [Text(" ") + row for line in lines for row in wrap(Text(sanitise(line)), width - 2)]


def audit_list(t: TournamentInfo, width: int) -> list[Text]:
    lines = [Text(" WHAT THE ORGANISERS DID", HEADING)]
    for act in t.audit:
        for n, line in enumerate(wrap(Text(sanitise(f"{act.by} {act.text}")), width - 8)):
            lines.append(Text.assemble((f" {'' if n else local_time(act.at, '%H:%M'):7}", MUTED), line))
    return lines if t.audit else [*lines, Text(" Nothing yet.", MUTED)]
