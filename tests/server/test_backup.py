"""Backups: from either store to either store, and all that they refuse."""

import asyncio
import os
import stat
from contextlib import AsyncExitStack

import pytest

from freecell_server import Config, serve
from freecell_server.backup import BackupError, Counts, backup, check, restore
from freecell_server.store import (
    FORMAT,
    PAGE,
    Append,
    Expire,
    Put,
    Rank,
    Schedule,
    StoreError,
    backup_file,
    open_store,
)
from tests.server.store.driving import Writer, everything
from tests.server.store.proxy import Proxy
from tests.support.commands import freecell_server
from tests.support.evening import hold_evening, play_game, sign_in
from tests.support.racing import Club, eventually, play, solution
from tests.support.redis_server import RedisServer
from tests.support.server_process import ServerProcess

HOUR_MS = 3_600_000
COUNTS = Counts(logs=2, entries=PAGE + 5, records=1, rankings=1, jobs=1)


@pytest.fixture
async def opened(tmp_path):
    async with AsyncExitStack() as stack:

        async def open_one(**options):
            store = await open_store(**{"redis_url": None, "data_dir": tmp_path / "source"} | options)
            stack.push_async_callback(store.close)
            return store

        yield open_one


async def fill(store):
    writer = Writer(store)
    await writer.write(*[Append("long", b"%d" % n) for n in range(PAGE + 1)], token=b"first")
    await writer.write(Append("long", b"\xff"), Put("récord", b"\x00"), Schedule("job", 7), token=b"second")
    await writer.write(*[Append("capped", b"%d" % n, keep=3) for n in range(10)], Expire("capped", HOUR_MS))
    await writer.write(*[Rank("top", f"m{n}", n / 3) for n in range(PAGE + 1)])
    return store


@pytest.fixture
async def file(opened, tmp_path):
    await backup(await fill(await opened()), tmp_path / "backup")
    return tmp_path / "backup"


async def test_a_copy_has_the_same_positions_tokens_expiries_and_due_work(opened, store_options, tmp_path):
    stores = [
        await fill(await opened()),
        await opened(**store_options),
        await opened(data_dir=tmp_path / "c"),
    ]
    for n in range(2):
        assert await backup(stores[n], tmp_path / f"{n}.backup") == COUNTS
        await restore(stores[n + 1], checked := check(tmp_path / f"{n}.backup"))
        assert checked.counts == COUNTS
    original, *copies = [await everything(store) for store in stores]
    capped = original.pop("capped")
    assert [entry.position for entry in capped.content] == [8, 9, 10]
    for copy in copies:
        assert copy.pop("capped")[1:] == (capped.content, pytest.approx(capped.expires_at, abs=10_000))
        assert copy == original


async def test_what_expired_since_the_backup_is_not_restored(opened, store_options, tmp_path):
    ends_at = await (store := await opened(**store_options)).time() - 1
    with (tmp_path / "backup").open("wb") as file:
        writer = backup_file.PartWriter(file, FORMAT)
        writer.add(backup_file.RecordPart("gone", ends_at, b"v", b""))
        writer.add(backup_file.RecordPart("kept", None, b"v", b""))
        writer.finish()
    await restore(store, check(tmp_path / "backup"))
    assert set(await everything(store)) == {"kept"}


async def test_a_backup_is_private_and_never_replaces_a_file(opened, file, tmp_path):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    store, before = await fill(await opened(data_dir=tmp_path / "other")), file.read_bytes()
    with pytest.raises(BackupError, match="exists already"):
        await backup(store, file)
    assert file.read_bytes() == before
    with pytest.raises(BackupError, match="cannot be written: No such file"):
        await backup(store, tmp_path / "nowhere" / "backup")


async def test_a_backup_that_fails_leaves_no_file(opened, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    with RedisServer() as redis:
        async with Proxy(redis.port) as proxy:
            store = await opened(redis_url=proxy.url)
            with pytest.raises(BackupError, match="is empty"):
                await backup(store, folder / "backup")
            await fill(store)
            proxy.lose_reply_to = (b"changed",)
            with pytest.raises(BackupError, match="No backup was written"):
                await backup(store, folder / "backup")
    assert os.listdir(folder) == []


async def test_a_file_that_is_not_whole_is_refused_before_anything_is_written(opened, file, tmp_path):
    store, whole = await opened(data_dir=tmp_path / "target"), file.read_bytes()
    places = [*range(70), *range(70, len(whole), 499), *range(len(whole) - 40, len(whole))]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in places]
    for damaged in (*flipped, *[whole[:at] for at in places], whole + b"\n"):
        file.write_bytes(damaged)
        with pytest.raises(BackupError, match=r"(is not a|damaged|newer format).* Nothing was restored"):
            await restore(store, check(file))
    for other, why in [(tmp_path / "missing", "No such file"), (tmp_path, "not an ordinary file")]:
        with pytest.raises(BackupError, match=why):
            await restore(store, check(other))
    assert await everything(store) == {}


@pytest.mark.parametrize(("layout", "data"), [(1, 0), (0, 1)])
async def test_a_file_from_a_later_version_is_refused(opened, tmp_path, monkeypatch, layout, data):
    with monkeypatch.context() as later, (tmp_path / "backup").open("wb") as file:
        later.setattr(backup_file, "VERSION", backup_file.VERSION + layout)
        backup_file.PartWriter(file, FORMAT + data).finish()
    with pytest.raises(BackupError, match=r"newer format.*Upgrade"):
        await restore(await opened(data_dir=tmp_path / "target"), check(tmp_path / "backup"))


@pytest.mark.parametrize("write", [Put("record", b""), Schedule("job", 1)])
async def test_a_store_that_is_not_empty_is_left_as_it_is(opened, store_options, file, write):
    store = await opened(**store_options)
    await Writer(store).write(write)
    before = await everything(store)
    with pytest.raises(BackupError, match="is not empty"):
        await restore(store, check(file))
    assert await everything(store) == before


async def test_a_store_is_refused_while_a_server_is_on_it_and_is_empty_if_nobody_came(
    opened, config, store_options, file
):
    async with serve(config) as server, Club(server.url) as club:
        await club.player(None)

        async def refused():
            [store] = await asyncio.gather(
                open_store(**store_options, to_restore=True), return_exceptions=True
            )
            return store if isinstance(store, StoreError) else await store.close()

        assert "is in use by a" in str(await eventually(refused))
    await restore(await opened(**store_options), checked := check(file))
    assert checked.counts == COUNTS


async def test_no_server_starts_on_half_a_restore_and_the_next_restore_starts_afresh(opened, file, tmp_path):
    await Writer(small := await opened(data_dir=tmp_path / "small")).write(Put("only", b""))
    await backup(small, tmp_path / "small.backup")
    with RedisServer() as redis:
        async with Proxy(redis.port) as proxy:
            store = await opened(redis_url=proxy.url, to_restore=True)
            await Writer(store).write()
            proxy.lose_reply_to = (b"append",)
            with pytest.raises(BackupError, match="unfinished: run it again"):
                await restore(store, check(file))
            assert "long" in await everything(store)
            with pytest.raises(StoreError, match="restore that has not finished"):
                await opened(redis_url=redis.url)
            await restore(store, check(tmp_path / "small.backup"))
        assert set(await everything(await opened(redis_url=redis.url))) == {"only"}


async def test_an_evening_moves_to_redis_and_back_under_running_servers_and_goes_on(redis_server, tmp_path):
    async def command(*words):
        ran = await freecell_server(*words)
        assert (ran.status, ran.err) == (0, "")
        return ran.out

    async def as_seen(club):
        wren = club.clients["Wren"]
        report, bracket = await wren.replay(evening.finished), await wren.tournament(evening.tournament)
        return report, bracket.standings, await wren.player_page("Rook"), await wren.deal_page(1)

    on_redis = Config(port=0, redis_url=redis_server.url, redis_prefix=f"{tmp_path.name}:")
    redis_options = ("--redis-url", on_redis.redis_url, "--redis-prefix", on_redis.redis_prefix)
    with ServerProcess(data_dir=tmp_path / "first") as server:
        async with Club(server.url) as club:
            evening = await hold_evening(club)
            before = await as_seen(club)
            assert "Backed up embedded" in await command(
                "backup", tmp_path / "1", "--data-dir", tmp_path / "first"
            )

    assert "Restored" in await command("restore", tmp_path / "1", *redis_options)
    async with serve(on_redis) as server, Club(server.url) as club:
        await sign_in(club)
        assert await as_seen(club) == before
        await play(await club.clients["Wren"].join(evening.running), solution()[12:20])
        assert "Backed up Redis" in await command("backup", tmp_path / "2", *redis_options)

    await command("restore", tmp_path / "2", "--data-dir", tmp_path / "last")
    again = await freecell_server("restore", tmp_path / "2", "--data-dir", tmp_path / "last")
    assert (again.status, again.out, len(again.err.splitlines())) == (1, "", 1)
    embedded = Config(port=0, data_dir=tmp_path / "last")
    async with serve(embedded) as server, Club(server.url) as club:
        await sign_in(club)
        assert await as_seen(club) == before
        for name, played in (("Wren", 20), ("Rook", 5)):
            room = await club.clients[name].join(evening.running)
            assert room.me.moves == played
            await play(room, solution()[played:])
        assert [racer.name for racer in await room.finished()] == ["Wren", "Rook"]
        assert [line.text for line in room.chat] == ["good luck"]
        await play_game(club, evening.tournament, "Wren", "Lark")
        standings = await (await club.clients["Wren"].follow(evening.tournament)).finished()
        assert [each.name for each in standings] == ["Wren", "Lark", "Rook"]
