"""Checking from the recorded bytes that every move was acknowledged and reached everyone in its room."""

import asyncio
from dataclasses import dataclass
from time import monotonic

from .wire import PATIENCE_S, Shortfall

_QUIET_S = 0.15


@dataclass
class Story:
    """What one connection was told. An offset is where in its stream the news was complete."""

    acks: list[int]
    """An offset for each of its own moves."""
    shown: list[list[int]]
    """For each seat, an offset for each move."""
    boards: list[tuple[bytes, ...]]


def check(tape, story, played):
    """`played` is how many moves each seat of the tape's room sent."""
    who = "a spectator" if tape.seat is None else "a racer"
    if tape.seat is not None and len(story.acks) != played[tape.seat]:
        raise Shortfall(f"a racer sent {played[tape.seat]} moves, and {len(story.acks)} were acknowledged")
    for seat, moves in enumerate(played):
        if len(story.shown[seat]) != moves:
            raise Shortfall(f"{who} was shown {len(story.shown[seat])} of seat {seat}'s {moves} moves")
        if story.boards[seat] != tape.lap.piles_after(moves):
            raise Shortfall(f"{who} ended with a wrong board for seat {seat}")


async def audit(dialect, tapes, played, patience=PATIENCE_S):
    """Each tape's story, once all are whole. `played` has an entry for each tape, as `check` takes it."""
    deadline = monotonic() + patience
    while True:
        await asyncio.sleep(_QUIET_S)
        late = monotonic() > deadline or any(tape.transport.is_closing() for tape in tapes)
        if late or monotonic() - max(tape.times[-1] for tape in tapes) > _QUIET_S:
            stories = dialect.stories(tapes, seats=len(played[0]))
            try:
                for tape, story, moves in zip(tapes, stories, played, strict=True):
                    check(tape, story, moves)
            except Shortfall:
                if late:
                    raise
            else:
                return stories


def percentile(ordered, share):
    if not ordered:
        raise Shortfall("no move fell in the measured window")
    return ordered[min(len(ordered) - 1, int(len(ordered) * share))]


def within(windows, at):
    return any(began <= at < ended for began, ended in windows)
