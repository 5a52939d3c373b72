"""A time trial: the player's deals and tries, the standings, and the way into each try."""

import asyncio
import time
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import trial_link
from freecell_protocol.trials import TrialInfo, TrialStanding

from ...links import TrialLink
from ...sanitise import sanitise
from ...sdk.trial import Trial
from ...wording import clock
from .. import trial_phrases
from ..keys import Key
from ..palette import BAD, GOLD, GOOD, HEADING, MEDALS, MUTED
from ..text_layout import clip, sentence, spread, wrap
from ..widgets.canvas import Canvas
from ..widgets.rows import Rows
from .help import HelpPage
from .page import Page

PAGE_ROWS = 10
"""Of the standings. With the player's own row, they fit the smallest window."""
_REFRESH_SECONDS = 2


class TrialPage(Page):
    """`info` is the trial with the first page of its standings. It is read again while the screen shows."""

    def __init__(self, trial: Trial, info: TrialInfo) -> None:
        super().__init__()
        self._trial, self._info = trial, info
        self._read_at = time.monotonic()
        self._offset = 0
        self._trouble = ""
        self._deals = Rows[int](
            lambda: range(1, self._info.settings.deals + 1),
            self._deal,
            lambda index: index,
            heading=lambda _: Text("DEALS", HEADING),
            classes="deals",
        )
        self._deals.cursor = info.own and info.own.next

    def body(self) -> ComposeResult:
        yield Canvas(self._outlook, classes="outlook")
        with Horizontal():
            yield self._deals
            yield Canvas(self._standings, classes="table")
        yield Canvas(self._share, classes="notes")

    def title_line(self) -> tuple[Text, Text]:
        t = self._info
        now = t.now + int((time.monotonic() - self._read_at) * 1000)
        left = Text(clip(t.settings.name, 80), "bold")
        return left, Text(trial_phrases.state(t, now), GOOD if t.phase == "open" else MUTED)

    def status(self) -> Text:
        return Text(self._trouble, f"bold {BAD}")

    def keys(self) -> list[Key]:
        t, keys = self._info, self._deal_keys(self._deals.chosen or 1)
        if self._offset:
            keys.append(Key("left", "higher", partial(self._turn_page, -PAGE_ROWS)))
        if self._offset + PAGE_ROWS < t.total:
            keys.append(Key("right", "lower", partial(self._turn_page, PAGE_ROWS)))
        if t.own is not None and t.own.share is not None:
            keys.append(Key("c", "copy result", partial(self.copy, sanitise(t.own.share))))
        if t.previous is not None:
            earlier = partial(self.navigator.show_trial, TrialLink(t.previous))
            keys.append(Key("b", "day before", partial(self.attempt, earlier, once="visit")))
        return [
            *keys,
            *self._deals.keys(),
            Key("y", "", partial(self.copy, self._link)),
            Key("?", "", lambda: self.app.push_screen(HelpPage())),
            Key("q", "leave", self.dismiss),
        ]

    def on_screen_resume(self) -> None:
        if self.is_active:
            self._read_afresh()

    def on_screen_suspend(self) -> None:
        self.workers.cancel_group(self, "reading")

    @property
    def _link(self) -> str:
        return sanitise(trial_link(self.session.share_url, self._trial.code))

    def _deal_keys(self, index: int) -> list[Key]:
        own, keys = self._info.own, []
        if self._info.phase == "closed":
            if own is not None and (result := trial_phrases.own_result(own, index)) is not None:
                mine = partial(self.navigator.enter, result.race, seated=True)
                keys.append(Key("enter", "your run", partial(self.attempt, mine, once="visit")))
            if self._info.total:
                ask = partial(self.ask, f"Whose run of deal {index}?", partial(self._watch, index))
                keys.append(Key("w", "a player's run", ask))
        elif own is not None and own.barred is None:
            deal = own.deals[index - 1]
            if deal.running is not None or deal.tries_left:
                play = partial(self.attempt, partial(self._play, index), once="visit")
                keys.append(Key("enter", trial_phrases.start_words(own, index), play))
        return keys

    async def _play(self, index: int) -> None:
        await self.navigator.show_room(await self._trial.play(index))

    def _watch(self, index: int, name: str) -> None:
        async def watch() -> None:
            rows = (await self._trial.read(player=name)).standings
            races = [each.race for row in rows for each in row.results if each.index == index]
            if not races:
                raise Refusal(ErrorCode.NOT_FOUND, f"{name} has no run of deal {index}")
            await self.navigator.enter(races[0], seated=False)

        self.attempt(watch, once="visit")

    # Reading.

    def _turn_page(self, by: int) -> None:
        self._offset += by
        self._read_afresh()

    def _read_afresh(self) -> None:
        self.run_worker(self._keep_reading(), group="reading", exclusive=True)

    async def _keep_reading(self) -> None:
        while True:
            try:
                self._take(await self._trial.read(offset=self._offset, limit=PAGE_ROWS))
            except (Refusal, OSError) as error:
                self._trouble = f"Trying again… {sentence(str(error))}"
            await asyncio.sleep(_REFRESH_SECONDS)

    def _take(self, info: TrialInfo) -> None:
        earlier, own = self._info.own, info.own
        if own is not None and earlier is not None and own.next not in (None, earlier.next):
            self._deals.cursor = own.next
        self._info, self._read_at, self._trouble = info, time.monotonic(), ""

    # Drawing.

    def _outlook(self, width: int, _: int) -> list[Text]:
        t, own = self._info, self._info.own
        if own is None:
            headline = "You are watching. To take part, give this trial's link to freecell-race play."
        elif own.next is None:
            headline = trial_phrases.why_no_try(own)
        elif own.deals[own.next - 1].running is not None:
            headline = "You have a try running, and its clock runs on."
        else:
            headline = "A try's clock starts when you start it, and not before."
        return [
            Text(clip(headline, width), f"bold {GOLD}"),
            Text(trial_phrases.terms(t.settings)),
            Text(trial_phrases.own_standing(t)),
        ]

    def _deal(self, index: int, width: int) -> Text:
        t, own = self._info, self._info.own
        result = None if own is None else trial_phrases.own_result(own, index)
        note = Text()
        if t.deals is not None:
            note = Text(f"#{t.deals[index - 1]}", MUTED)
        elif own is not None and (deal := own.deals[index - 1]).running is not None:
            note = Text("running", f"bold {GOLD}")
        elif own is not None and (deal.tries_left or result is None or result.time_ms is None):
            note = Text(
                "granted try" if deal.granted else f"{trial_phrases.tries(deal.tries_left)} left", MUTED
            )
        line = Text(f"{index:2}  ")
        if result is not None:
            is_solved = result.time_ms is not None
            line.append("✓ " * is_solved + trial_phrases.deal_result(result), GOOD if is_solved else "")
        return spread(line, note, width)

    def _standings(self, width: int, _: int) -> list[Text]:
        t = self._info
        lines = [spread(Text("STANDINGS", HEADING), Text(f"SOLVED{'TIME':>11}", HEADING), width)]
        if not t.standings:
            return lines + wrap(Text(trial_phrases.no_standings(t), MUTED), width)
        rows, mine = list(t.standings), None if t.own is None else t.own.standing
        if mine is not None and mine.place is not None and all(row.player != mine.player for row in rows):
            rows.insert(0 if mine.place < (rows[0].place or 0) else len(rows), mine)
        lines += [
            _standing(row, width, len(str(t.total)), is_mine=mine is not None and row.player == mine.player)
            for row in rows
        ]
        playing = f", {trial_phrases.tries(t.playing)} running" * (t.playing > 0)
        return [*lines, Text(f"{t.total} in all{playing}", MUTED)]

    def _share(self, width: int, height: int) -> list[Text]:
        own = self._info.own
        # The line to share ends with the link.
        line = (
            Text(self._link, MUTED) if own is None or own.share is None else Text(sanitise(own.share), GOLD)
        )
        lines = wrap(line, width)
        return [Text()] * (height - len(lines)) + lines


def _standing(row: TrialStanding, width: int, digits: int, *, is_mine: bool) -> Text:
    """The labels are never what is cut off."""
    figures = Text(f"{row.solved:2}{clock(row.time_ms) if row.solved else '':>11}")
    label = " you" * is_mine + " bot" * row.bot
    name = clip(row.name, width - digits - len(label) - figures.cell_len - 2)
    who = Text.assemble(
        (f"{row.place or '':>{digits}} ", MEDALS.get(row.place or 0, MUTED)),
        (name, f"bold {GOLD}" if is_mine else ""),
        (label, f"italic {MUTED}"),
    )
    return spread(who, figures, width)
