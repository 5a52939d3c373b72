"""A Redis that cannot serve is refused with the reason, and a batch that it tears is never called stored."""

import asyncio
import re
import shlex
from contextlib import aclosing

import pytest

from freecell_server.store import Append, Commit, Delete, Put, StoreError, TornBatch
from freecell_server.store.redis_fitness import TO_BACK_UP, TO_SERVE
from tests.server.store.driving import Writer, contents, everything
from tests.server.store.test_redis_access import refusal, use_every_feature
from tests.support.racing import eventually
from tests.support.redis_server import RedisServer, Sentinel, free_port


def commands(needs):
    return {command.split()[0] for some in needs.values() for command in some}


@pytest.fixture(params=["redis-server", "valkey-server"])
def either(request):
    with RedisServer(program=request.param) as server:
        yield server


def user(server, *rules):
    """The URL of a user with just these rights."""
    server.tell("ACL", "SETUSER", "app", "reset", "on", ">hunter2", *rules)
    return server.url.replace("//", "//app:hunter2@")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (("--cluster-enabled", "yes", "--cluster-port", "{port}"), "cluster-enabled no"),
        (("--replicaof", "127.0.0.1", "{port}"), "is a replica"),
        (("--replicaof", "127.0.0.1", "{port}", "--replica-read-only", "no"), "is a replica"),
        (("--min-replicas-to-write", "1"), "min-replicas-to-write"),
        (("--rename-command", "XADD", ""), "no command XADD"),
    ],
)
async def test_setting_that_rules_a_redis_out_is_named(opened, settings, named):
    with RedisServer(*[word.format(port=free_port()) for word in settings]) as server:
        assert named in await refusal(opened(server.url))


async def test_sentinel_is_not_taken_for_its_redis(opened, redis_server):
    with Sentinel(f"sentinel monitor main 127.0.0.1 {redis_server.port} 1") as sentinel:
        assert "redis+sentinel://" in await refusal(opened(sentinel.url))


async def test_each_missing_right_is_named_with_a_rule_that_grants_it(opened, either):
    lacks = {f"-{command}": command for command in commands(TO_SERVE) - {"EVAL", "EVALSHA"}}
    lacks |= {
        "resetchannels": "PUBLISH, SUBSCRIBE on the channels freecell:*",
        "resetkeys": "on the keys freecell:*",
        "resetkeys %R~*": "SET",
        "resetkeys ~freecell:format ~freecell:record:*": "XADD",
    }
    for lack, named in lacks.items():
        url = user(either, "~*", "&*", "+@all", *lack.split())
        problem, rules = (await refusal(opened(url))).split("ACL SETUSER USER ")
        assert named in problem
        either.tell("ACL", "SETUSER", "app", *shlex.split(rules))
        await opened(url)
    for command in ("eval", "evalsha"):
        assert command in await refusal(opened(user(either, "~*", "&*", "+@all", f"-{command}")))


async def test_the_rights_that_are_asked_for_are_enough(opened, either):
    rules = ["~freecell:*", "&freecell:*", "+info", *[f"+{command}" for command in commands(TO_SERVE)]]
    store = await opened(user(either, *rules))
    with pytest.raises(StoreError, match="COPY"):
        await everything(store)
    await use_every_feature(
        await opened(user(either, *rules, *[f"+{each}" for each in commands(TO_BACK_UP)]))
    )


async def test_right_that_is_taken_away_later_stops_a_batch_before_it_writes(opened, either):
    store = await opened(either.url)
    await store.commit("writer", 1, [Commit([Put("record", b"")])])
    either.tell("ACL", "SETUSER", "default", "-unlink")
    batch = [Commit([Append("log", b"a"), Delete("record"), Append("log", b"b")])]
    for call in (store.commit("writer", 2, batch), store.commit("writer", 2, batch), store.check()):
        with pytest.raises(StoreError, match="run UNLINK"):
            await call
    assert await contents(store, "log") == []
    either.tell("ACL", "SETUSER", "default", "+unlink")
    assert await store.commit("writer", 2, batch) == [None]
    assert (await contents(store, "log"), await store.get(["record"])) == ([b"a", b"b"], [None])


async def test_batch_that_fails_half_way_is_never_reported_as_stored(opened, either):
    writer = Writer(await opened(either.url))
    await writer.write(Append("edited", b"a"))
    either.tell("XDEL", "freecell:log:edited", "1-0")  # Redis will not give that position out again.
    batch = [Commit([Append("log", b"a")]), Commit([Append("edited", b"b")])]
    for _ in range(2):
        with pytest.raises(TornBatch, match=r"only a part.*XADD"):
            await writer.store.commit("other", 1, batch)
    assert await writer.store.commit("other", 2, [Commit([Append("log", b"b")])]) == [None]
    assert await contents(writer.store, "log") == [b"a", b"b"]


async def test_subscription_that_keeps_failing_fails_the_check_until_it_holds(opened, own_redis):
    writer = Writer(store := await opened(own_redis.url))

    async def problem():
        [outcome] = await asyncio.gather(store.check(), return_exceptions=True)
        return outcome

    async def listen():
        async with aclosing(store.wakeups("listener")) as wakeups:
            async for _ in wakeups:
                pass

    async def is_mended():
        await writer.wake("topic")
        return await problem() is None

    assert await is_mended()
    with own_redis.client() as admin:
        admin.config_set("maxclients", 1)  # The connections that are open stay.
        listening = asyncio.create_task(listen())
        assert re.search(r"cannot be heard.*max number of clients", str(await eventually(problem)))
        admin.config_set("maxclients", 100)
    await eventually(is_mended)
    listening.cancel()
