"""After the race: the podium, every result, what it did to ratings, and what to race next."""

import contextlib
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from freecell_protocol.errors import Refusal
from freecell_protocol.links import challenge_link
from freecell_protocol.rooms import Racer

from ...sanitise import sanitise
from ...sdk.room import Room
from ...wording import ordinal, outcome, rating_change
from .. import phrases
from ..keys import Key
from ..palette import BAD, BLACK_INK, GOLD, GOOD, HEADING, MEDALS, MUTED
from ..text_layout import centre, clip, wrap
from ..widgets.canvas import Canvas
from ..widgets.chat import Chat
from ..widgets.rows import Rows
from ..widgets.standings import racer_name
from .stage import Stage, StagePage

_SHORTEST_RUN = 10
"""The moves that a run needs to be offered as a ghost, unless it won."""
_STEP_WIDTH = 20
_STEP_HEIGHTS = {1: 3, 2: 2, 3: 1}
_RULINGS = {
    "corrected": "An organiser or a moderator corrected this result. The ratings follow that.",
    "voided": "An organiser or a moderator voided this result, so it changes no rating.",
}


class Results(Stage):
    def __init__(self, page: StagePage, room: Room) -> None:
        super().__init__(page, room)
        self._table = Rows(
            lambda: room.standings,
            self._result,
            lambda racer: racer.seat,
            heading=self._heading,
            pinned=lambda racer: racer.seat == room.seat,
        )
        self._recorded: Racer | None = None
        """The ghost's result in the race that it comes from."""

    def compose(self) -> ComposeResult:
        yield Canvas(self._podium, classes="podium")
        with Horizontal(classes="halves"):
            yield self._table
            yield Chat(self.room)
        yield Canvas(self._notes, classes="notes")

    def on_mount(self) -> None:
        self.run_worker(self._read_record())

    def title(self) -> Text:
        info = self.room.info
        if self.room.phase == "cancelled":
            return Text("cancelled", MUTED)
        return Text(
            f"{phrases.deal_mark(info)}{phrases.ending(info)}{', interrupted' * info.interrupted}", MUTED
        )

    def status(self) -> Text:
        me = self.room.me
        result = (
            "" if me is None or self.room.phase == "cancelled" else phrases.own_result(self.room.info, me)
        )
        rematch = "A rematch is open: press r." if self.room.info.has_rematch and self._may_rematch else ""
        return Text(f"{result} {rematch}".strip(), f"bold {GOLD}")

    @property
    def _may_rematch(self) -> bool:
        if phrases.trial_of(self.room.info) is not None:
            return False
        return self.room.seat is not None or self.room.is_host or self.room.info.rematch is not None

    def keys(self) -> list[Key]:
        room, page = self.room, self.page
        keys = [*self._table.keys(), *self.quick_race_keys()]
        if room.phase == "finished" and self._may_rematch and room.info.fixture is None:
            keys.append(Key("r", "rematch", self.page.rematch))
        if room.phase == "finished":
            keys.append(Key("v", "review", page.review))
        if (racer := self._table.chosen) is not None and self._has_run(racer) and page.has_name:
            question = f"Race this run by {phrases.named(racer, 40)} as a ghost?"
            keys.append(
                Key("g", "ghost", partial(page.confirm, question, partial(page.race_ghost, racer.seat)))
            )
        if link := self._challenge:
            keys.append(Key("c", "", partial(page.copy, link)))
        if room.boards:
            keys.append(Key("b", "boards", self._show_boards))
        return keys

    def _has_run(self, racer: Racer) -> bool:
        is_worth_racing = racer.status == "finished" or racer.moves >= _SHORTEST_RUN
        return self.room.phase == "finished" and (is_worth_racing or racer.ghost is not None)

    @property
    def _challenge(self) -> str | None:
        if (me := self.room.me) is None or not self._has_run(me):
            return None
        return sanitise(challenge_link(self.page.session.share_url, self.room.code, me.seat))

    async def _read_record(self) -> None:
        if ghost := next((racer.ghost for racer in self.room.standings if racer.ghost), None):
            with contextlib.suppress(Refusal, OSError):  # The results are whole without it.
                report = await self.page.session.client.race(ghost.race)
                self._recorded = next((each for each in report.standings if each.seat == ghost.seat), None)

    def _notes(self, width: int, height: int) -> list[Text]:
        if self.room.phase != "finished":
            return []
        lines = [self._rating_note()]
        if self._recorded is not None:
            lines = [Text(phrases.against_record(self.room.me, self._recorded), "bold")]
        if link := self._challenge:
            lines += wrap(Text.assemble("Challenge a friend (c copies): ", (link, GOLD)), width)
        return [Text()] * (height - len(lines)) + lines

    def _rating_note(self) -> Text:
        room = self.room
        if phrases.trial_of(room.info):
            return Text("Trials are not rated.", MUTED)
        if why_not := room.info.unrated:
            return Text(f"{phrases.rated(why_not)}.", MUTED)
        if room.ratings is None:
            return Text("Rated. Working out the new ratings…", MUTED)
        ruling = _RULINGS.get(room.ratings.ruling or "")
        mine = next((change for change in room.ratings.changes if change.seat == room.seat), None)
        if ruling or mine is None:
            return Text(ruling or "Rated. A ? marks a provisional rating.", MUTED)
        return Text(phrases.own_rating(mine), f"bold {GOOD if mine.after >= mine.before else BAD}")

    def _show_boards(self) -> None:
        self.page.reviewing = True

    def _podium(self, width: int, height: int) -> list[Text]:
        placed = [racer for racer in self.room.standings[:3] if racer.status in ("finished", "unfinished")]
        if not placed or phrases.trial_of(self.room.info):
            return [Text()] * (height // 2) + [centre(Text(phrases.ending(self.room.info), "bold"), width)]
        steps = [_step(racer, height - 1) for racer in (*placed[1:2], placed[0], *placed[2:])]
        rows = [Text(" ").join(row) for row in zip(*steps, strict=True)]
        rows.append(Text(clip(phrases.score(self.room.info), width), "bold"))
        return [centre(row, width) for row in rows]

    def _heading(self, width: int) -> Text:
        figures = f" MOVES{'RATING':>12}" if self.room.ratings else " MOVES HINTS"
        return Text("RESULTS".ljust(width - len(figures)) + figures, HEADING)

    def _last_figure(self, racer: Racer) -> Text:
        """A rated race has no hints, so one column serves for both."""
        if (ratings := self.room.ratings) is None:
            return Text(f"{racer.hints or '':6}")
        for change in ratings.changes:
            if change.seat == racer.seat:
                return Text(f"{rating_change(change):>12}", GOOD if change.after >= change.before else BAD)
        return Text(" " * 12)

    def _result(self, racer: Racer, width: int) -> Text:
        last = self._last_figure(racer)
        place = phrases.place_in(self.room.info, racer)
        result = "" if racer.status == "waiting" else outcome(racer)
        return Text.assemble(
            (f"{place:5}", MEDALS.get(racer.place or 0, MUTED)),
            racer_name(self.room, racer, width - 24 - last.cell_len),
            f"{result:>13}{racer.moves:6}",
            last,
        )


def _step(racer: Racer, height: int) -> list[Text]:
    """One racer on their step of the podium, top to bottom."""
    place = racer.place or 3
    colour = MEDALS.get(place, MUTED)
    block = [ordinal(place), *[""] * (_STEP_HEIGHTS.get(place, 1) - 1)]
    rows = [
        centre(Text(phrases.named(racer, _STEP_WIDTH - 1), f"bold {colour}"), _STEP_WIDTH),
        centre(Text(outcome(racer)), _STEP_WIDTH),
        *(Text.assemble((word.center(_STEP_WIDTH), f"bold {BLACK_INK} on {colour}")) for word in block),
    ]
    rows = [*(Text() for _ in range(height - len(rows))), *rows]
    for row in rows:
        row.truncate(_STEP_WIDTH, pad=True)
    return rows
