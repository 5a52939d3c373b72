"""A race's events in few bytes, for keeping. Nothing is left out: they unpack to the very same events."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from freecell_protocol.engine import Action, Move
from freecell_protocol.engine.board import unpack_steps
from freecell_server.steps import Steps
from freecell_server.store.deflate import deflate, inflate, is_deflated

from .rules import events as ev

# Stored races are inflated with these two, so neither may ever change, even if a default does.
FROZEN_SETTINGS = {
    "public": True,
    "deal": None,
    "supermove": "doubling",
    "autoplay": True,
    "undo": True,
    "hints": False,
    "time_limit": 900,
    "grace": 180,
    "countdown": 5,
    "size": 2,
    "start": "ready",
    "min_racers": 2,
    "rivals": "progress",
    "spectator_delay": None,
    "caster": False,
}
_SAMPLE = msgspec.msgpack.encode(
    [
        *("opened", FROZEN_SETTINGS, "joined", "claimed", "readied", "countdown", "started", "arrived"),
        *("won", "forfeited", "finished", "all_done", "grace", "undo", "restart", "complete"),
    ]
)


class _Columns(msgspec.Struct, array_like=True):
    """Like compresses best beside like. The first two have an item for each event, in order."""

    gaps: list[int] = []
    """Milliseconds since the event before."""
    seats: list[int | None] = []
    """Of an action. None stands for the next of `others`."""
    actions: list[Action | None] = []
    """None for a move that is the first of its steps, as most are."""
    steps: list[bytes] = []
    others: list[ev.Event] = []


_decode_columns = msgspec.msgpack.Decoder(_Columns).decode
_decode_events = msgspec.msgpack.Decoder(list[ev.Event]).decode


def pack(entries: Sequence[bytes]) -> Steps[bytes | None]:
    """One entry for all of these. None if that would lose anything, such as a field of a later version."""
    events: list[ev.Event] = []
    for data in entries:
        events += (some := decode(data))
        if inflate(data, _SAMPLE) != (
            _in_columns(some) if is_deflated(data) else msgspec.msgpack.encode(some)
        ):
            return None
        yield
    columns = _in_columns(events)
    yield
    packed = deflate(columns, _SAMPLE)
    yield
    return packed if decode(packed) == events else None


def _in_columns(events: Sequence[ev.Event]) -> bytes:
    columns, at = _Columns(), 0
    for event in events:
        columns.gaps.append(event.at - at)
        at = event.at
        if isinstance(event, ev.Acted):
            columns.seats.append(event.seat)
            is_implied = event.steps and event.action == _first_move(event.steps)
            columns.actions.append(None if is_implied else event.action)
            columns.steps.append(event.steps)
        else:
            columns.seats.append(None)
            columns.others.append(replace(event, at=0))
    return msgspec.msgpack.encode(columns)


def decode(data: bytes) -> list[ev.Event]:
    """An entry of a race's log, packed or not."""
    if not is_deflated(data):
        return _decode_events(data)
    columns, at = _decode_columns(inflate(data, _SAMPLE)), 0
    acted, others = zip(columns.actions, columns.steps, strict=True), iter(columns.others)
    events: list[ev.Event] = []
    for gap, seat in zip(columns.gaps, columns.seats, strict=True):
        at += gap
        if seat is None:
            events.append(replace(next(others), at=at))
        else:
            action, steps = next(acted)
            events.append(ev.Acted(at, seat, action or _first_move(steps), steps))
    return events


def _first_move(steps: bytes) -> Move:
    return next(unpack_steps(steps))
