"""Choosing a new room's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from rich.text import Text
from textual.app import ComposeResult

from freecell_protocol.rooms import RATED_DELAY, Settings

from ...links import deal_number
from ..hosting import unrated_because
from ..keys import Key
from ..palette import GOLD, GOOD, HEADING, MUTED
from ..phrases import count, duration, rated, spectating
from ..widgets.canvas import Canvas
from ..widgets.rows import Rows
from .page import Page


@dataclass(frozen=True)
class _Setting:
    field: str
    label: str
    choices: tuple[Any, ...]
    """What the arrow keys go through."""
    word: Callable[[Any], str]
    about: str
    unit: str = ""
    """Set if any number can be typed."""


def _either(field: str, label: str, words: dict[Any, str], about: str) -> _Setting:
    return _Setting(field, label, tuple(words), words.__getitem__, about)


_ON_OFF = {True: "on", False: "off"}
_SETTINGS = (
    _Setting("size", "Seats", (1, 2, 3, 4, 8, 16, 32, 64), str, "How many can race.", "seats"),
    _either("public", "Listed", {True: "yes", False: "no"}, "An unlisted room is found only by its code."),
    _Setting(
        "deal",
        "Deal",
        (None,),
        lambda deal: str(deal or "random"),
        "A random deal can be won, and is secret until the start.",
        "number",
    ),
    _either("hints", "Hints", _ON_OFF, "Everyone sees who took a hint."),
    _either("undo", "Undo", _ON_OFF, "Take back any number of moves."),
    _either("autoplay", "Autoplay", _ON_OFF, "Safe cards go home by themselves."),
    _either(
        "supermove",
        "Long runs",
        {"doubling": "doubling", "linear": "linear"},
        "Whether each empty column doubles the run that can move, or adds to it.",
    ),
    _Setting(
        "time_limit", "Time limit", (180, 300, 600, 900, 1800, 3600), duration, "For everyone.", "seconds"
    ),
    _Setting(
        "grace", "After a finish", (0, 30, 60, 180, 600), duration, "The time that the others get.", "seconds"
    ),
    _Setting("countdown", "Countdown", (0, 3, 5, 10, 30), duration, "Before the cards show.", "seconds"),
    _either("start", "Start", {"ready": "when all are ready", "host": "by the host"}, "The host always can."),
    _Setting(
        "min_racers",
        "Wait for",
        (1, 2, 3, 4, 8, 16),
        lambda racers: count(racers, "racer"),
        "Fewer do not start by being ready.",
        "racers",
    ),
    _either(
        "rivals",
        "Racers see",
        {"progress": "rivals' progress", "boards": "rivals' boards"},
        "Everyone has the same deal, so a rival's board gives the answer away.",
    ),
    _Setting(
        "spectator_delay",
        "Spectators",
        (0, 30, 60, 180, None),
        spectating,
        "When spectators see the boards.",
        "seconds late",
    ),
    _either("caster", "Caster link", _ON_OFF, "A link for a commentator, who then sees every board live."),
)


class NewRoom(Page):
    """Calls `create(settings, seated)` once it has closed."""

    def __init__(self, settings: Settings, create: Callable[[Settings, bool], None]) -> None:
        super().__init__()
        self._settings, self._create = settings, create
        self._rows = Rows(
            lambda: _SETTINGS,
            self._row,
            lambda setting: setting.field,
            heading=lambda _: Text("Press enter to open the room, or change something first.", HEADING),
            activate=lambda setting: self._turn(1) if len(setting.choices) > 1 else self._type(),
            classes="form",
        )

    def body(self) -> ComposeResult:
        yield self._rows
        yield Canvas(self._rated, classes="rated")

    def title_line(self) -> tuple[Text, Text]:
        return Text("New room", "bold"), Text(self.session.player_name, MUTED)

    def keys(self) -> list[Key]:
        return [
            Key("enter", "create", partial(self._done, seated=True)),
            Key("left", "", partial(self._turn, -1)),
            Key("right", "change", partial(self._turn, 1)),
            Key("space", "", partial(self._turn, 1)),
            *([Key("e", "type a number", self._type)] if self._setting.unit else []),
            *([Key("r", "rated", self._make_rated)] if self._settings.unrated else []),
            Key("w", "only host", partial(self._done, seated=False)),
            Key("escape", "back", self.dismiss),
            Key("q", "", self.dismiss),
            *self._rows.keys(),
        ]

    def typed(self, key: str) -> bool:
        if is_number := key.isdecimal() and bool(self._setting.unit):
            self._type(key)
        return is_number

    def status(self) -> Text:
        return Text(self._setting.about, MUTED)

    @property
    def _setting(self) -> _Setting:
        return self._rows.chosen or _SETTINGS[0]

    def _row(self, setting: _Setting, _: int) -> Text:
        value = getattr(self._settings, setting.field)
        changed = value != getattr(Settings(), setting.field)
        word = Text(setting.word(value), f"bold {GOLD}" if changed else "")
        if setting is self._setting:
            return Text.assemble(f"{setting.label:18}", ("← ", MUTED), word, (" →", MUTED))
        return Text.assemble(f"{setting.label:20}", word)

    def _rated(self, *_: int) -> list[Text]:
        if why_not := unrated_because(self._settings, seated=False):
            return [Text(f"{rated(why_not)}. Press r to make it rated.")]
        if_racing = unrated_because(self._settings, seated=True)
        unless = "you race, since you get the caster link" if if_racing else "a bot is seated"
        return [Text(f"Rated, unless {unless}.", f"bold {GOOD}")]

    def _make_rated(self) -> None:
        """Change only what stands in the way."""
        was = self._settings
        delay = None if was.spectator_delay is None else max(was.spectator_delay, RATED_DELAY)
        self._settings = msgspec.structs.replace(
            was, size=max(was.size, 2), deal=None, hints=False, rivals="progress", spectator_delay=delay
        )

    def _turn(self, by: int) -> None:
        choices, value = self._setting.choices, getattr(self._settings, self._setting.field)
        if choices == (value,):
            self._type()
        else:
            self._set(choices[(choices.index(value) + by) % len(choices) if value in choices else 0])

    def _type(self, begun: str = "") -> None:
        self.ask(f"{self._setting.label} ({self._setting.unit}):", self._take_number, value=begun)

    def _take_number(self, typed: str) -> None:
        if self._setting.field == "deal":
            self._set(deal_number(typed))
        elif typed.isdecimal() and len(typed) < 20:
            self._set(int(typed))
        else:
            raise ValueError("type a whole number")

    def _set(self, value: object) -> None:
        fields = msgspec.structs.asdict(self._settings) | {self._setting.field: value}
        try:
            self._settings = msgspec.convert(fields, Settings)
        except msgspec.ValidationError as error:
            bound = str(error).removeprefix("Expected `int` ").partition(" - at")[0]
            bound = bound.replace("<=", "at most").replace(">=", "at least")
            raise ValueError(f"that must be {bound}") from None

    def _done(self, *, seated: bool) -> None:
        self.dismiss()
        self._create(self._settings, seated)
