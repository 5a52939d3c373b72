"""Reading a stream of `m` messages as docs/protocol.md describes them. The relay carries the same."""

from functools import cache

import msgpack

from ..audit import Story
from ..wire import BINARY, Shortfall, frames


class ReadsDiffs:
    def ack_mark(self, seat):
        return msgpack.packb("s") + msgpack.packb(seat)

    def stories(self, tapes, seats):
        read = cache(_read)  # Most of a room get the very same bytes.
        told = [read(tape.stream, tape.lap, seats) for tape in tapes]
        return [
            Story([] if tape.seat is None else shown[tape.seat], shown, boards)
            for tape, (shown, boards) in zip(tapes, told, strict=True)
        ]


def _read(stream, lap, seats):
    shown, boards = [[] for _ in range(seats)], [list(lap.piles_after(0)) for _ in range(seats)]
    for kind, payload, offset in frames(stream):
        if kind != BINARY:
            continue
        message = msgpack.unpackb(payload)
        if message["t"] in ("refused", "error"):
            raise Shortfall(f"the server refused a move: {message['message']}")
        if message["t"] == "m":
            seat, steps = message["s"], message.get("m", b"")
            if message["n"] != len(shown[seat]) + 1:
                raise Shortfall(f"seat {seat}'s move {message['n']} came after its move {len(shown[seat])}")
            shown[seat].append(offset)
            piles = boards[seat]
            if message.get("r"):
                piles[:] = lap.piles_after(0)
            for at in range(0, len(steps), 2):
                source, target, count = steps[at] >> 4, steps[at] & 15, steps[at + 1]
                piles[source], piles[target] = piles[source][:-count], piles[target] + piles[source][-count:]
    return shown, [tuple(piles) for piles in boards]
