import contextlib
import tracemalloc
from random import Random

import msgpack
import pytest

from freecell_protocol import to_client, to_server
from freecell_protocol.codec import Malformed, UnknownMessage, decode_to_server, encode
from freecell_protocol.engine import MAX_DEAL, Move
from freecell_protocol.rooms import Settings


@pytest.mark.parametrize(
    "message",
    [
        to_server.Act(1, 2, Move(0, 8, 1)),
        to_server.Act(1, 2, "undo"),
        to_server.Create(Settings(deal=MAX_DEAL, spectator_delay=None), id=7),
        to_server.Join("tab", 3, to_server.Since(9, 100, "live")),
    ],
)
def test_a_message_survives_the_wire(message):
    assert decode_to_server(encode(message)) == message


def test_a_move_with_two_automatic_ones_fits_in_40_bytes_at_the_limits_of_a_room():
    moved = to_client.Moved(seq=65_535, stamp=86_400_000, seat=63, moves=5000, cards_home=51, steps=bytes(6))
    assert len(encode(moved)) <= 40


def test_unknown_fields_are_ignored():
    assert decode_to_server(msgpack.packb({"t": "ping", "id": 3, "new": [1]})) == to_server.Ping(id=3)


@pytest.mark.parametrize(
    "fields",
    [
        {"t": "act", "epoch": 1, "n": True, "action": "undo"},
        {"t": "act", "epoch": 1, "n": 1.0, "action": "undo"},
        {"t": "act", "epoch": 1, "n": 0, "action": "undo"},
        {"t": "act", "epoch": 1, "n": 1, "action": "win"},
        {"t": "act", "epoch": 1, "n": 1, "action": [1, 2, 3, 4]},
        {"t": "create", "settings": {"deal": MAX_DEAL + 1}},
        {"t": "create", "settings": {"supermove": "x" * 50_000}},
        {"t": "say", "text": b"bytes"},
        {"t": "say", b"text": "bytes as a key"},
        {"t": 1},
        {},
        [1],
    ],
)
def test_a_bad_field_is_malformed_and_is_not_echoed_at_length(fields):
    with pytest.raises(Malformed) as error:
        decode_to_server(msgpack.packb(fields))
    assert len(str(error.value)) < 200


@pytest.mark.parametrize("tag", ["teleport", "Request", "Message"])
def test_an_unknown_type_keeps_the_id_of_its_request(tag):
    with pytest.raises(UnknownMessage) as error:
        decode_to_server(msgpack.packb({"t": tag, "id": 5}))
    assert error.value.id == 5


@pytest.mark.parametrize("depth", [1000, 60_000])
def test_deep_nesting_is_malformed(depth):
    with pytest.raises(Malformed):
        decode_to_server(b"\x82\xa1t\xa3say\xa4text" + b"\x91" * depth + b"\x00")


def test_mangled_bytes_give_a_message_or_malformed_and_nothing_else():
    random = Random(1)
    seeds = [encode(to_server.Create(Settings(deal=5))), encode(to_server.Act(1, 2, Move(0, 8)))]
    decoded = 0
    for _ in range(20_000):
        data = bytearray(random.choice(seeds))
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(data))
            data[at : at + random.randint(0, 2)] = random.randbytes(random.randint(1, 2))
        with contextlib.suppress(Malformed):
            decoded += isinstance(decode_to_server(bytes(data)), to_server.Message)
    assert 0 < decoded < 20_000


def test_arrays_that_are_only_announced_take_no_memory():
    data = (b"\xdc\xff\xff" * 1000).ljust(65_535, b"\xc1")
    tracemalloc.start()
    try:
        with pytest.raises(Malformed):
            decode_to_server(data)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
