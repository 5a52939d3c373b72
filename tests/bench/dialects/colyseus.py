"""Colyseus's protocol: a seat is reserved over HTTP, and state arrives as schema patches."""

import asyncio
import json
import subprocess
from pathlib import Path

import msgpack

from tests.support.programs import require

from ..audit import Story
from ..wire import BINARY, PATIENCE_S, Link, Shortfall, frames

FOLDER = Path(__file__).parents[1] / "colyseus"

_JOIN, _DATA, _STATE, _PATCH = 10, 13, 14, 15
_MOVE, _ACK = (bytes([_DATA]) + msgpack.packb(kind) for kind in ("move", "ack"))
_FIRST_LETTER = ord("0")


class Colyseus:
    async def start(self, ports, lap, size, index):
        deal = ["".join(chr(_FIRST_LETTER + card) for card in pile) for pile in lap.piles_after(0)]
        code, host = await _enter(ports[0], "create/race", seats=size, deal=deal, seat=0)
        others = [(await _enter(ports[0], f"joinById/{code}", seat=seat))[1] for seat in range(1, size)]
        return code, [host, *others]

    async def watch(self, port, code):
        return (await _enter(port, f"joinById/{code}"))[1]

    def move(self, lap, seat, n):
        turn = lap.turn(n)
        restart = {"restart": True} if turn.action == "restart" else {}
        return _MOVE + msgpack.packb({"n": n, "steps": turn.steps} | restart)

    def ack_mark(self, seat):
        return _ACK

    def stories(self, tapes, seats):
        sorted_out = [_sort_out(tape) for tape in tapes]
        distinct = list({states for _, states, _ in sorted_out})
        decoded = dict(zip(distinct, _decode(distinct), strict=True))
        return [_story(acks, offsets, decoded[states], seats) for acks, states, offsets in sorted_out]


async def _enter(port, method, **options):
    body = json.dumps(options)
    head = f"POST /matchmake/{method} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(
        f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    answer = await asyncio.wait_for(reader.read(), PATIENCE_S)
    writer.close()
    if not answer.startswith(b"HTTP/1.1 200"):
        raise Shortfall(f"Colyseus gave no seat: {answer[-200:]}")
    seat = json.loads(answer.partition(b"\r\n\r\n")[2])
    link = await Link.open(port, "/{processId}/{roomId}?sessionId={sessionId}".format_map(seat))
    if (first := await link.receive())[0] != _JOIN:
        raise Shortfall(f"Colyseus refused a join: {first}")
    link.send(bytes([_JOIN]))
    while (await link.receive())[0] != _STATE:
        pass
    return seat["roomId"], link


def _sort_out(tape):
    """The offsets of its acknowledgements, its state messages, and the offsets of those."""
    acks, states = [], [message for message in tape.heard if message[0] in (_STATE, _PATCH)]
    offsets = [0] * len(states)
    for kind, payload, offset in frames(tape.stream):
        if kind == BINARY and payload[0] == _PATCH:
            states.append(payload)
            offsets.append(offset)
        elif kind == BINARY and payload.startswith(_ACK):
            if (n := msgpack.unpackb(payload[len(_ACK) :])) != len(acks) + 1:
                raise Shortfall(f"move {n} was acknowledged after move {len(acks)}")
            acks.append(offset)
    return acks, tuple(states), offsets


def _decode(streams):
    text = json.dumps([[message.hex() for message in stream] for stream in streams])
    command = [require("node"), FOLDER / "decode.js"]
    return json.loads(
        subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout
    )


def _story(acks, offsets, decoded, seats):
    shown = [[] for _ in range(seats)]
    for offset, counts in zip(offsets, decoded["moves"], strict=True):
        for moves, count in zip(shown, counts, strict=True):
            moves += [offset] * (count - len(moves))
    boards = [
        tuple(bytes(ord(letter) - _FIRST_LETTER for letter in pile) for pile in piles)
        for piles in decoded["boards"]
    ]
    return Story(acks, shown, boards)
