"""Reaching Redis as a restricted user, over TLS and through Sentinel, and Valkey in its place."""

import asyncio
import re
from contextlib import aclosing
from pathlib import Path

import pytest

from freecell_server.store import (
    Append,
    Commit,
    Delete,
    Expire,
    Put,
    Rank,
    Schedule,
    StoreError,
    Trim,
    Unrank,
)
from tests.server.store.driving import Writer, contents, everything
from tests.support.certificates import make_certificates
from tests.support.racing import eventually
from tests.support.redis_server import RedisServer
from tests.support.sentinels import PASSWORD, SENTINEL_PASSWORD, Watched

OPERATIONS = Path(__file__).parents[3] / "docs/operations.md"


@pytest.fixture
def tls(tmp_path):
    return make_certificates(tmp_path / "tls")


async def use_every_feature(store):
    writer = Writer(store)
    async with aclosing(store.wakeups("listener")) as wakeups:
        assert await anext(wakeups) is None
        await writer.wake("topic")
        assert await anext(wakeups) == ["topic"]
    ranks = [Rank("top", name, score) for score, name in enumerate("abc")]
    await writer.write(Append("log", b"a"), Put("record", b"b"), Schedule("job", 1), *ranks)
    await writer.write(Unrank("top", "b"), Trim("top", 1), Expire("log", 600_000))
    assert await store.ranking("top") == await store.ranking("top", descending=True) == [("c", 2)]
    assert (await store.count("top"), await store.get(["record"])) == (1, [(b"t", b"b")])
    assert (await store.claim_due(await store.time(), 1, 1)).jobs == ["job"]
    async with aclosing(store.scan()) as scan:
        first = await anext(scan)
        await writer.write(Delete("log"), Delete("record"), Delete("top"))
        assert {first[0], *[thing[0] async for thing in scan]} == {"log", "record", "top", "job"}
    assert set(await everything(store)) == {"job"}
    assert await store.warnings() == []


async def refusal(opening) -> str:
    with pytest.raises(StoreError) as raised:
        await opening
    assert "hunter" not in str(raised.value)
    return str(raised.value)


async def test_the_documented_acl_user_can_do_everything(opened):
    rule = re.search(r"^ACL SETUSER (.*)", OPERATIONS.read_text(), re.MULTILINE)[1]
    with RedisServer("--requirepass", "another") as server:
        server.tell("ACL", "SETUSER", *rule.replace("PASSWORD", PASSWORD).split(), password="another")
        url = server.url.replace("//", f"//freecell:{PASSWORD}@")
        await use_every_feature(await opened(url, to_restore=True))
        assert "on the keys theirs:*" in await refusal(opened(url, prefix="theirs:"))


async def test_tls_with_an_authority_of_ones_own(opened, tls):
    with RedisServer(tls=tls) as server:
        await use_every_feature(await opened(server.url))


async def test_tls_with_a_client_certificate(opened, tls):
    with RedisServer("--tls-auth-clients", "yes", tls=tls) as server:
        await refusal(opened(server.url))
        await use_every_feature(await opened(f"{server.url}&ssl_certfile={tls / 'server.pem'}"))


async def test_certificate_that_is_not_trusted_is_refused_with_advice(opened, tls, tmp_path):
    with RedisServer(tls=tls) as server:
        bare = server.url.partition("?")[0]
        other = make_certificates(tmp_path / "other") / "authority.pem"
        for url in (bare, f"{bare}?ssl_ca_certs={other}", server.url.replace("127.0.0.1", "localhost")):
            assert "certificate that is not trusted" in await refusal(opened(url))
        assert "missing.pem, cannot be read" in await refusal(opened(f"{bare}?ssl_ca_certs=missing.pem"))


async def test_valkey(opened):
    with RedisServer(program="valkey-server") as server:
        assert server.tell("INFO", "server")["server_name"] == "valkey"
        await use_every_feature(await opened(server.url))


async def test_sentinel_with_passwords_and_tls(opened, tls):
    async with Watched(tls=tls) as watched:
        store = await opened(watched.url)
        assert store.description == f"Redis at rediss+sentinel://127.0.0.1:{watched.sentinels[0].port}/main/0"
        await use_every_feature(store)
        for right, wrong, advice in [
            (PASSWORD, "hunter4", "Check the user and password"),
            (SENTINEL_PASSWORD, "hunter4", "Check the sentinel_username and sentinel_password"),
            ("/main", "/other", "No such master"),
        ]:
            assert advice in await refusal(opened(watched.url.replace(right, wrong)))


async def test_writes_and_wakeups_leave_a_demoted_primary_that_would_still_take_them(opened):
    async with Watched(sentinels=3) as watched:
        store = await opened(watched.url)
        writer = Writer(store)
        async with aclosing(store.wakeups("listener")) as wakeups:
            assert await anext(wakeups) is None
            await writer.write(Append("log", b"before"))
            await watched.replicated()
            old = watched.primary
            # As if it were cut off from the sentinels, the old primary is never told.
            old.tell("ACL", "SETUSER", "default", "-slaveof", "-replicaof", "-client", password=PASSWORD)
            await watched.fail_over()
            assert await anext(wakeups) is None
            await writer.batch(Commit([Append("log", b"after")], wakes=["topic"]))
            assert await anext(wakeups) == ["topic"]
        assert await contents(store, "log") == [b"before", b"after"]
        assert old.tell("ROLE", password=PASSWORD)[0] == b"master"
        lengths = [
            each.tell("XLEN", "freecell:log:log", password=PASSWORD) for each in (old, watched.primary)
        ]
        assert lengths == [1, 2]


async def test_a_replica_that_the_sentinels_still_name_is_not_used(opened):
    async with Watched() as watched:
        watched.replica.tell("REPLICAOF", "NO", "ONE", password=PASSWORD)
        watched.primary.tell("CONFIG", "SET", "replica-read-only", "no", password=PASSWORD)
        watched.replica.freeze()
        watched.primary.tell("REPLICAOF", "127.0.0.1", watched.replica.port, password=PASSWORD)
        assert "is failing over" in await refusal(opened(watched.url))


async def test_one_silent_sentinel_of_three_is_no_matter_and_two_stop_the_writes(opened):
    async with Watched(sentinels=3) as watched:
        watched.sentinels[0].freeze()
        store = await opened(watched.url)
        writer = Writer(store)
        await writer.write(Append("log", b"a"))
        watched.sentinels[1].kill()

        async def refused():
            [outcome] = await asyncio.gather(writer.wake("topic"), return_exceptions=True)
            return outcome

        assert "too few sentinels answer" in str(await eventually(refused))
        watched.sentinels[0].thaw()
        await writer.write(Append("log", b"b"))
        assert await contents(store, "log") == [b"a", b"b"]
