"""Drawing a tournament's matches: a tree for a knockout, and rounds of cards for the other formats."""

import itertools
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from freecell_protocol.tournaments import Match, Slot, TournamentInfo

from ..sanitise import sanitise
from .palette import FAINT, GOLD, GOOD, HEADING, MUTED
from .text_layout import clip
from .tournament_phrases import match_state, vacancy

YOU = "▸"
"""Marks the reader's own place, in their next match or in a table."""

_NARROWEST = 19
_ENOUGH = 24
"""Names are clipped to a column this wide before a bracket is cut into more parts."""
_FITTINGS = 8
"""The cells of a column that are not the name."""
_TREES = (("winners",), ("third",), ("losers",), ("final", "reset"))


class Brackets:
    """`me` is the entrant to pick out."""

    def __init__(self, t: TournamentInfo, width: int, me: int | None = None) -> None:
        self._t, self._width, self._me = t, max(width, _NARROWEST), me
        self._entrants = {each.entrant: each for each in t.standings}
        longest = max((cell_len(sanitise(each.name)) for each in t.standings), default=0)
        self._wanted = max(_NARROWEST, longest + _FITTINGS)
        self._across = max(1, self._width // min(self._wanted, _ENOUGH))

    def lines(self) -> list[Text]:
        t = self._t
        in_trees = {match.stage for match in t.matches} <= set(itertools.chain(*_TREES))
        if t.settings.format in ("single", "double") and in_trees:
            parts = [part for stages in _TREES for part in self._trees(stages)]
        else:
            parts = [self._cards(part) for each in _rounds(t.matches) for part in _by_group(each)]
        return [line for part in parts if part for line in (Text(), *part)][1:]

    def _trees(self, stages: Sequence[str]) -> Iterator[list[Text]]:
        """A bracket that is wider than the screen is cut into parts, with its later rounds below."""
        rounds = _rounds([match for match in self._t.matches if match.stage in stages])
        parts = -(-len(rounds) // self._across)
        for part in range(parts):
            yield self._tree(rounds[len(rounds) * part // parts : len(rounds) * (part + 1) // parts])

    def _tree(self, rounds: list[list[Match]]) -> list[Text]:
        drawn: dict[str, Match] = {}
        for match in itertools.chain(*rounds):
            if match.how != "bye" or any(slot.source in drawn for slot in match.slots):
                drawn[match.id] = match
        rounds = [each for each in rounds if any(match.id in drawn for match in each)]
        if not rounds:
            return []
        width = min(self._wanted, self._width // len(rounds))
        columns = {match.id: column for column, each in enumerate(rounds) for match in each}
        cells: dict[tuple[int, int], Text] = {}
        free_rows = itertools.count(0, 2)

        def place(match: Match) -> int:
            """Draw it and all that leads to it, and give the row on which its winner leaves."""
            column, rows = columns[match.id], []
            for slot in match.slots:
                source = drawn.pop(slot.source or "", None) if slot.source_place == 1 else None
                rows.append(next(free_rows) if source is None else place(source))
            top, bottom = rows
            middle = (top + bottom) // 2
            for row in range(top + 1, bottom):
                cells[row, column] = Text("│".rjust(width), FAINT)
            label = _label(match)
            cells[middle, column] = Text.assemble(" " * (width - 2 - label.cell_len), label, (" ├", FAINT))
            for row, slot, corner in zip(rows, match.slots, "┐┘", strict=True):
                cells[row, column] = self._slot(match, slot, width - 1, "─").append(corner, FAINT)
            return middle

        for each in reversed(rounds):
            for match in each:
                if drawn.pop(match.id, None):
                    place(match)
        lines = [Text("".join(f" {clip(each[0].title, width - 1):{width - 1}}" for each in rounds), HEADING)]
        for row in range(max(row for row, _ in cells) + 1):
            lines.append(Text().join(cells.get((row, n), Text(" " * width)) for n in range(len(rounds))))
        return lines

    def _cards(self, matches: list[Match]) -> list[Text]:
        width = min(self._wanted + 2, self._width // self._across)
        across = self._width // width
        going_on = f": the top {matches[0].advance} of each heat go on" if matches[0].advance > 1 else ""
        lines = [Text(clip(matches[0].title + going_on, self._width - 1), HEADING)]
        for start in range(0, len(matches), across):
            cards = [self._card(match, width - 2) for match in matches[start : start + across]]
            rows = itertools.zip_longest(*cards, fillvalue=Text(" " * (width - 2)))
            lines += [Text("  ").join(row) for row in rows]
        return lines

    def _card(self, match: Match, width: int) -> list[Text]:
        head = Text.assemble(" ", _label(match), " ", ("─" * width, FAINT))
        head.truncate(width)
        slots = match.slots
        if match.stage == "heat":
            slots = tuple(sorted(slots, key=lambda slot: slot.place or len(match.slots) + 1))
        return [head, *(self._slot(match, slot, width, " ") for slot in slots)]

    def _slot(self, match: Match, slot: Slot, width: int, rule: str) -> Text:
        """Exactly `width` wide: the seed, the name, and how they did."""
        entrant = None if slot.entrant is None else self._entrants.get(slot.entrant)
        if entrant is None:
            lead, name, style, result = " ", vacancy(slot, match), MUTED, ""
        else:
            won = not match.draw and slot.place is not None and slot.place <= match.advance
            mine = entrant.entrant == self._me
            digits = len(str(len(self._entrants)))
            lead = f"{YOU if mine and entrant.match == match.id else ' '}{entrant.seed or '':>{digits}} "
            name, result = entrant.name, ("✓" if won else "") + self._result(match, slot)
            if mine:
                style = f"bold {GOLD}"
            elif won:
                style = "bold"
            else:
                style = MUTED if match.status == "done" else ""
        name = clip(name, width - len(lead) - len(result) - 1)
        line = Text.assemble((lead, GOLD if YOU in lead else MUTED), (name, style), " ")
        return line.append(rule * (width - line.cell_len - len(result)), FAINT).append(result, GOOD)

    def _result(self, match: Match, slot: Slot) -> str:
        if match.stage == "heat":
            return str(slot.place or "")
        return str(slot.score) if self._t.settings.best_of > 1 and match.races else "½" * match.draw


def _rounds(matches: Sequence[Match]) -> list[list[Match]]:
    ordered = sorted(matches, key=lambda match: (match.round, match.number))
    return [list(each) for _, each in itertools.groupby(ordered, lambda match: match.round)]


def _by_group(matches: Sequence[Match]) -> list[list[Match]]:
    """One round's matches. Each group's have a title of their own."""
    return [list(each) for _, each in itertools.groupby(matches, lambda match: match.title)]


def _label(match: Match) -> Text:
    state = match_state(match)
    return Text.assemble(
        (match.id, MUTED), (f" {state}" * bool(state), GOOD if state == "playing" else MUTED)
    )
