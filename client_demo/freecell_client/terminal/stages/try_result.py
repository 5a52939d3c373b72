"""After a try that is still sealed: how it went, where that leaves the player, and what is next."""

import asyncio
import contextlib
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from freecell_protocol.errors import Refusal
from freecell_protocol.trials import OwnTrial, TrialInfo

from ...sanitise import sanitise
from ...sdk.room import Room
from ...wording import clock
from .. import phrases, trial_phrases
from ..keys import Key
from ..palette import GOLD, MUTED
from ..text_layout import centre, wrap
from ..widgets.canvas import Canvas
from .stage import Stage, StagePage

_REFRESH_SECONDS = 3


class TryResult(Stage):
    def __init__(self, page: StagePage, room: Room) -> None:
        super().__init__(page, room)
        self._trial: TrialInfo | None = None

    def compose(self) -> ComposeResult:
        yield Canvas(self._banner, classes="banner")
        yield Canvas(self._outlook, classes="prose")

    def on_mount(self) -> None:
        self.run_worker(self._keep_reading())

    def status(self) -> Text:
        if (own := self._own) is None:
            return Text()
        if own.next is None:
            return Text(trial_phrases.why_no_try(own), f"bold {GOLD}")
        return Text(f"Press n to {trial_phrases.start_words(own, own.next)}.", f"bold {GOLD}")

    def keys(self) -> list[Key]:
        if (own := self._own) is None:
            return []
        keys = []
        if own.next is not None:
            keys.append(
                Key("n", trial_phrases.start_words(own, own.next), partial(self.page.next_try, own.next))
            )
        if own.share is not None:
            keys.append(Key("c", "copy result", partial(self.page.copy, sanitise(own.share))))
        return keys

    @property
    def _own(self) -> OwnTrial | None:
        return None if self._trial is None else self._trial.own

    async def _keep_reading(self) -> None:
        while (parent := self.room.info.parent) is not None:
            with contextlib.suppress(Refusal, OSError):  # The room's own light shows the trouble.
                self._trial = await self.page.session.client.trial(parent.code).read(limit=1)
            await asyncio.sleep(_REFRESH_SECONDS)

    def _banner(self, width: int, _: int) -> list[Text]:
        info = self.room.info
        racer = next(iter(self.room.standings), None)
        if info.phase == "cancelled" or racer is None:
            headline, detail = phrases.ending(info), ""
        elif racer.time_ms is not None:
            headline, detail = f"Solved in {clock(racer.time_ms)}", phrases.count(racer.moves, "move")
        else:
            headline = "You gave up." if racer.status == "forfeited" else phrases.ending(info)
            detail = f"{phrases.count(racer.cards_home, 'card')} home"
        lines = [Text(), Text(headline, f"bold {GOLD}"), Text(detail)]
        if racer is not None and racer.too_fast:
            lines.append(Text("That is too fast for a person, so this try scores nothing."))
        if info.interrupted:
            lines.append(Text("The server was out for part of this try."))
        return [centre(line, width) for line in lines]

    def _outlook(self, width: int, _: int) -> list[Text]:
        if (t := self._trial) is None or t.own is None:
            return []
        paragraphs = [
            Text(sanitise(f"{t.settings.name}: {trial_phrases.state(t, self.room.now())}"), "bold"),
            Text(trial_phrases.own_standing(t)),
            Text(sanitise(t.own.share or ""), GOLD),
        ]
        if t.phase == "open":
            paragraphs.append(Text("The deal's number and your review are sealed until the close.", MUTED))
        return [line for each in paragraphs if each for line in (*wrap(each, width), Text())]
