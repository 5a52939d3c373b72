"""A conversation recorded from an earlier version still works in both directions."""

import asyncio
import json
import re
from contextlib import AsyncExitStack

import msgpack
import pytest

from freecell_protocol.codec import decode_to_client, encode
from tests.compatibility.record import FIXTURES, open_socket
from tests.support.racing import PATIENCE_S

FIELDS_THAT_VARY = {
    "c",
    "merit",
    "stamp",
    "stream",
    "claim",
    "time_ms",
    "home_ms",
    "message",
    "seed_hash",
    "verdicts",
}
CODE_OR_PLAYER = re.compile("[A-Z0-9]{6}|[0-9a-f]{16}")
LATEST_ONLY = {"presence", "rooms", "tournament", "chat", "queue", "analysis"}
"""How many of these come, and with what in between, depends on timing."""


@pytest.fixture(params=sorted(FIXTURES.glob("conversation-*.json")), ids=lambda path: path.stem)
def steps(request):
    return json.loads(request.param.read_text())


def covers(new, old, field=None) -> bool:
    """Whether `new` says all that `old` did. It may have more fields, and other times, codes and ids."""
    if type(new) is not type(old):
        return False
    if isinstance(old, dict):
        return all(name in new and covers(new[name], value, name) for name, value in old.items())
    if isinstance(old, list) and field not in FIELDS_THAT_VARY:
        return len(new) == len(old) and all(map(covers, new, old))
    is_time = type(old) is int and old > 10**12
    is_name = isinstance(old, str) and CODE_OR_PLAYER.fullmatch(old)
    return bool(new == old or field in FIELDS_THAT_VARY or is_time or is_name)


@pytest.mark.parametrize("n", [1, 2])
def test_each_releases_fixtures_are_still_there(n):
    assert {f"conversation-{n}.json", f"format-{n}.backup", f"surface-{n}.txt"} <= {
        path.name for path in FIXTURES.iterdir()
    }


def test_the_comparison_allows_new_fields_and_no_other_change():
    old = {"t": "seat", "seat": 1, "actions": [[0, 1, 1]]}
    assert covers(old | {"new": 1}, old)
    for changed in ({"t": "seat"}, old | {"seat": 2}, old | {"seat": True}, old | {"actions": []}):
        assert not covers(changed, old)


def test_the_sdk_reads_every_frame_and_drops_nothing_of_it(steps):
    frames = [bytes.fromhex(step["got"]) for step in steps if "got" in step]
    assert len(frames) > 50
    for frame in frames:
        assert covers(msgpack.unpackb(encode(decode_to_client(frame))), msgpack.unpackb(frame))


async def test_the_server_answers_the_same_frames_as_it_did(server, steps):
    sockets, heard, codes = {}, {}, {}

    async def find(on, old):
        try:
            async with asyncio.timeout(PATIENCE_S):
                while not (found := [new for new in heard[on] if covers(new, old)]):
                    heard[on].append(msgpack.unpackb(await sockets[on].recv()))
        except TimeoutError:
            pytest.fail(
                f"{on} got nothing like\n{old}\namong\n{[m for m in heard[on] if m['t'] == old['t']]}"
            )
        return found[0]

    async with AsyncExitStack() as stack:
        for step in steps:
            on = step["on"]
            if "opened" in step:
                path = "/".join(codes.get(part, part) for part in step["opened"].split("/"))
                sockets[on], heard[on] = await stack.enter_async_context(open_socket(server.url, path)), []
            elif "sent" in step:
                frame = bytes.fromhex(step["sent"])
                for then, now in codes.items():
                    frame = frame.replace(then.encode(), now.encode())
                await sockets[on].send(frame)
            elif (old := msgpack.unpackb(bytes.fromhex(step["got"])))["t"] == "created":
                codes[old["code"]] = (await find(on, old))["code"]
            elif step.get("awaited") or old["t"] not in LATEST_ONLY:
                await find(on, old)
    assert len(codes) >= 3
