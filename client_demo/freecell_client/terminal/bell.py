"""The terminal's bell, its mute, and what it rings for in a room."""

import contextlib
import math
import time
from collections.abc import Callable
from pathlib import Path

from ..sdk import keyring
from ..sdk.live import Update
from ..sdk.room import Room

_RIVALS_APART_SECONDS = 2


class Bell:
    """`sound` makes the noise. The mute is remembered as a file in the configuration folder."""

    def __init__(self, sound: Callable[[], None]) -> None:
        self._sound = sound
        self.is_muted = False
        with contextlib.suppress(OSError):
            self.is_muted = _mute_file().exists()

    def ring(self) -> None:
        if not self.is_muted:
            self._sound()

    def toggle(self) -> None:
        """Where the folder cannot be written, the choice lasts until the app closes."""
        self.is_muted = not self.is_muted
        self.ring()
        with contextlib.suppress(OSError):
            if self.is_muted:
                keyring.write_whole(_mute_file(), "The bell is off while this file exists.")
            else:
                _mute_file().unlink(missing_ok=True)

    def follow(self, room: Room) -> Callable[[], None]:
        """Ring for a racer's start, and for rivals who finish while they race. Returns a way to stop."""
        was_racing, finishers, rang_at = _is_racing(room), _finished_rivals(room), -math.inf

        def listen(_: Update) -> None:
            nonlocal was_racing, finishers, rang_at
            is_racing, finished = _is_racing(room), _finished_rivals(room)
            if is_racing and not was_racing:
                self.ring()
            elif was_racing and finished > finishers and time.monotonic() - rang_at > _RIVALS_APART_SECONDS:
                rang_at = time.monotonic()
                self.ring()
            was_racing, finishers = is_racing, finished

        return room.listen(listen)


def _mute_file() -> Path:
    return keyring.config_dir() / "mute"


def _is_racing(room: Room) -> bool:
    return room.me is not None and room.me.status == "racing"


def _finished_rivals(room: Room) -> int:
    if room.seat is None:
        return 0
    return sum(racer.status == "finished" and racer.seat != room.seat for racer in room.racers.values())
