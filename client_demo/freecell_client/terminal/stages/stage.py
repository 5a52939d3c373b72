"""What the room screen and its stages ask of each other."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

from rich.text import Text
from textual.containers import Container

from freecell_protocol.rooms import Racer
from freecell_protocol.to_client import Created

from ...sdk.room import Room
from ...wording import clock
from ..hosting import can_disqualify
from ..keys import Key
from ..palette import BAD, MUTED
from ..phrases import deal_mark, named
from ..session import Session

_HURRY_MS = 180_000


class StagePage(Protocol):
    """The room screen, as a stage sees it. `Page` and `RoomPage` say what each of these does."""

    created: Created | None
    from_queue: bool
    reviewing: bool

    @property
    def session(self) -> Session: ...
    @property
    def link(self) -> str: ...
    @property
    def has_name(self) -> bool: ...
    @property
    def holds_seat(self) -> bool: ...
    @property
    def is_running(self) -> bool: ...

    def tell(self, message: str, *, bad: bool = False) -> None: ...
    def complain(self, error: Exception) -> None: ...
    def clear_message(self) -> None: ...
    def confirm(self, question: str, yes: Callable[[], object]) -> None: ...
    def withdraw_question(self) -> None: ...
    def copy(self, text: str) -> None: ...
    def attempt(self, work: Callable[[], Awaitable[object]], *, once: str = "") -> None: ...
    def redraw(self) -> None: ...

    def take_seat(self) -> None: ...
    def invite(self) -> None: ...
    def rematch(self) -> None: ...
    def race_ghost(self, seat: int) -> None: ...
    def next_try(self, index: int) -> None: ...
    def review(self) -> None: ...
    def queue_again(self) -> None: ...


class Stage(Container):
    """The body of the room screen. Its methods stand in for those of `Page`."""

    def __init__(self, page: StagePage, room: Room) -> None:
        super().__init__()
        self.page, self.room = page, room

    def title(self) -> Text:
        return Text()

    def status(self) -> Text:
        return Text()

    def keys(self) -> list[Key]:
        return []

    def typed(self, key: str) -> bool:
        return False

    def pasted(self, text: str) -> None:
        pass

    def deal_and_clock(self) -> Text:
        """The time so far, and what is left once that is short."""
        info = self.room.info
        now = (info.ends_at or 0) if self.room.is_over else self.room.now()
        elapsed = clock(now - (info.starts_at or now), tenths=False)
        text = Text.assemble((deal_mark(info), MUTED), (elapsed, "bold"))
        if not self.room.is_over and info.ends_at is not None and (left := info.ends_at - now) <= _HURRY_MS:
            text.append(f" ({clock(left + 999, tenths=False)} left)", f"bold {BAD}")
        return text

    def quick_race_keys(self) -> list[Key]:
        """For a racer who is done."""
        if self.room.seat is None or not (self.room.info.quick or self.page.from_queue):
            return []
        return [Key("n", "quick race", self.page.queue_again)]

    def disqualify_keys(self, racer: Racer | None, label: str = "") -> list[Key]:
        room = self.room
        if (
            racer is None
            or racer.seat == room.seat
            or not room.is_host
            or not can_disqualify(room.info, racer)
        ):
            return []
        disqualify = partial(self.page.attempt, partial(room.disqualify, racer.seat))
        return [Key("x", label, partial(self.page.confirm, f"Disqualify {named(racer, 40)}?", disqualify))]
