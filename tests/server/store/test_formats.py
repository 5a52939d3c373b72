"""The marker of the stored format: when it rises, and whom it then keeps out."""

import sqlite3
from contextlib import aclosing, closing

import msgspec
import pytest
import redis

from freecell_protocol.errors import Refusal
from freecell_server import Config, serve
from freecell_server.cli.commands import run_command
from freecell_server.store import FORMAT, Append, Commit, StoreError, backup_file, sqlite_file
from tests.compatibility.record import FIXTURES
from tests.server.store.driving import Writer, contents


def marker(config: Config, set_to: int | None = None) -> int | None:
    """As a released version reads it."""
    if config.redis_url is None:
        with closing(sqlite3.connect(sqlite_file.locate(config.data_dir))) as file:
            if set_to:
                file.execute(f"PRAGMA user_version = {set_to}")
            return file.execute("PRAGMA user_version").fetchone()[0]
    with redis.Redis.from_url(config.redis_url) as client:
        if set_to:
            client.set(f"{config.redis_prefix}format", set_to)
        return (found := client.get(f"{config.redis_prefix}format")) and int(found)


@pytest.fixture
async def released(config):
    """A store as the first release left it."""
    await run_command(config, "restore", str(FIXTURES / "format-1.backup"))
    assert marker(config) == FORMAT
    marker(config, set_to=1)
    return config


async def test_a_server_raises_the_marker(released):
    async with serve(released):
        pass
    assert marker(released) == FORMAT > 1


async def test_a_command_raises_the_marker_only_when_it_writes(released, tmp_path):
    await run_command(released, "backup", str(tmp_path / "backup"))
    assert msgspec.msgpack.encode(backup_file.Header(1, 1)) in (tmp_path / "backup").read_bytes()[:64]
    for words in (["ban", "Nobody"], ["rename", "Wren", "Rook"], ["restore", str(tmp_path / "backup")]):
        with pytest.raises(Refusal):
            await run_command(released, words[0], *words[1:])
    assert marker(released) == 1
    assert await run_command(released, "ban", "Wren") == "Wren is banned"
    assert marker(released) == FORMAT


async def test_a_command_leaves_nothing_in_the_wrong_redis(own_redis, tmp_path):
    for word, argument in [("ban", "Wren"), ("backup", tmp_path / "backup"), ("restore", tmp_path / "none")]:
        with pytest.raises(Refusal):
            await run_command(Config(redis_url=own_redis.url), word, str(argument))
    assert own_redis.tell("KEYS", "*") == []


async def test_redis_is_not_upgraded_under_an_older_server_and_one_that_was_cut_off_cannot_write(
    opened, own_redis
):
    older = Writer(await opened(own_redis.url), "older")
    await older.write(Append("log", b"a"))
    own_redis.tell("SET", "freecell:format", 1)
    async with aclosing(older.store.wakeups("older")) as wakeups:
        await anext(wakeups)
        with pytest.raises(StoreError, match=r"older version.*Stop every server"):
            await opened(own_redis.url)
    assert own_redis.tell("GET", "freecell:format") == b"1"

    newer = Writer(await opened(own_redis.url), "newer")
    with pytest.raises(StoreError, match="was dropped"):
        await older.write(Append("log", b"unreadable"))
    await newer.write(Append("log", b"b"))
    await opened(own_redis.url)
    await newer.write(Append("log", b"c"))
    assert await contents(newer.store, "log") == [b"a", b"b", b"c"]


async def test_a_running_server_mends_a_marker_that_fell_and_stops_writing_at_one_that_rose(
    opened, own_redis
):
    writer = Writer(await opened(own_redis.url))
    own_redis.tell("SET", "freecell:format", 1)
    await writer.write(Append("log", b"a"))
    assert int(own_redis.tell("GET", "freecell:format")) == FORMAT
    own_redis.tell("SET", "freecell:format", FORMAT + 1)
    with pytest.raises(StoreError, match="Upgrade freecell-race"):
        await writer.batch(Commit([Append("log", b"b")]))
    assert await contents(writer.store, "log") == [b"a"]
