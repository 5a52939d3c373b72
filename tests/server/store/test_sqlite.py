"""The embedded store against real crashes, real locks and bad files."""

import asyncio
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from freecell_server.store import FORMAT, Append, Commit, Delete, Expire, Put, Rank, StoreError, sqlite_file
from freecell_server.store.sqlite_tables import SWEEP_ROWS, Tables
from tests.server.store.driving import Writer, contents, until

WRITE_FOR_EVER = """
store = await open_store(redis_url=None, data_dir=folder)
for number in itertools.count(1):
    await store.commit("child", number, [Commit([Append(log, b"%d" % number)]) for log in "ab"])
    print(number, flush=True)
"""


@pytest.fixture
def file(tmp_path) -> Path:
    return sqlite_file.locate(tmp_path / "data")


@contextmanager
def child(body: str, folder: Path) -> Iterator[subprocess.Popen]:
    """Another process that runs `body` in an event loop, and is killed outright at the end."""
    program = (
        "import asyncio, itertools, os, pathlib, resource, sys\n"
        "import freecell_server.store.sqlite\n"
        "from freecell_server.store import *\n"
        f"async def main(folder):\n{textwrap.indent(textwrap.dedent(body), ' ')}\n"
        "asyncio.run(main(pathlib.Path(sys.argv[1])))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, folder], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process: subprocess.Popen, number: int) -> None:
    while int(process.stdout.readline()) < number:
        pass


def snapshot(file: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in file.parent.iterdir() if not path.name.endswith("-shm")}


def rows_in(connection: sqlite3.Connection) -> int:
    tables = ("keys", "entries", "records", "members")
    return sum(connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables)


async def test_killed_process_loses_no_acknowledged_batch_and_tears_none(opened, file):
    with child(WRITE_FOR_EVER, file.parent) as process:
        read_until(process, 300)
        process.kill()
        acknowledged = max([300, *map(int, process.stdout.read().split())])
    store = await opened()
    a, b = [await store.read_log(log, limit=10**6) for log in "ab"]
    assert a == b
    assert len(a) >= acknowledged
    assert [entry.data for entry in a] == [b"%d" % entry.position for entry in a]
    assert await store.commit("child", len(a), [Commit([Append("a", b"repeat")])]) == [None]
    assert await store.read_log("a", len(a)) == a[-1:]


async def test_second_server_on_a_folder_is_refused_and_the_first_goes_on(opened, file):
    with child(WRITE_FOR_EVER, file.parent) as process:
        read_until(process, 1)
        with pytest.raises(StoreError, match="in use by another server"):
            await opened()
        assert process.poll() is None
    assert (await contents(await opened(), "a"))[0] == b"1"


async def test_folder_is_held_from_opening_to_closing_even_with_no_writes(opened):
    await (await opened()).close()
    first = await opened()
    with pytest.raises(StoreError, match="in use by another server"):
        await opened()
    await Writer(first).write(Append("log", b"a"))
    await first.close()
    assert await contents(await opened(), "log") == [b"a"]


async def test_folder_is_made_private_whatever_its_name(opened, tmp_path):
    folder = tmp_path / "new" / "odd ?#% ♠"
    with child(WRITE_FOR_EVER, folder) as process:
        read_until(process, 1)
    assert (await contents(await opened(data_dir=folder), "a"))[0] == b"1"
    assert folder.stat().st_mode & 0o077 == 0


async def test_file_in_place_of_the_folder_is_left_alone(opened, file):
    file.parent.write_text("notes")
    with pytest.raises(StoreError, match="cannot be written"):
        await opened()
    assert file.parent.read_text() == "notes"


@pytest.mark.parametrize("used_before", [False, True])
def test_folder_without_write_permission_is_explained(used_before):
    body = """
    if os.geteuid() == 0:
        os.setuid(65534)  # Permissions do not bind root.
    try:
        await open_store(redis_url=None, data_dir=folder)
    except StoreError as error:
        print(error, flush=True)
    """
    with tempfile.TemporaryDirectory() as name:
        file = sqlite_file.locate(Path(name))
        if used_before:
            sqlite_file.connect(file).close()
            file.chmod(0o444)
        file.parent.chmod(0o555)
        with child(body, file.parent) as process:
            assert f"{file} cannot be written" in process.stdout.readline()


@pytest.mark.parametrize("crashed", [False, True], ids=["closed", "crashed"])
@pytest.mark.parametrize("damage", ["overwritten", "cut short", "holed"])
async def test_damaged_file_is_refused_and_left_as_it_is(opened, file, damage, crashed):
    store = await opened()
    await Writer(store).write(*[Put(f"record{n}", bytes(100)) for n in range(2000)])
    await store.close()
    if crashed:
        body = """
        store = await open_store(redis_url=None, data_dir=folder)
        await store.commit("child", 1, [Commit([Append("log", b"a")])])
        os._exit(0)
        """
        with child(body, file.parent) as process:
            assert process.wait() == 0
        assert len(snapshot(file)) == 2
    good = file.read_bytes()
    half = len(good) // 2
    bad = {"overwritten": b"?" * len(good), "cut short": good[:half]}
    file.write_bytes(bad.get(damage) or good[:half] + bytes(8192) + good[half + 8192 :])
    before = snapshot(file)
    with pytest.raises(StoreError, match="is damaged"):
        await opened()
    assert snapshot(file) == before


@pytest.mark.parametrize(
    "part", ["entries", "records", "members", "members_by_score", "sqlite_autoindex_keys_1", None]
)
async def test_a_large_file_is_inspected_while_in_use_and_then_refused(opened, file, monkeypatch, part):
    monkeypatch.setattr("freecell_server.store.sqlite_file._CHECKED_AT_START", 0)
    store = await opened()
    kinds = (
        (Append(f"log{n}", bytes(3000)) for n in range(300)),
        (Put(f"record{n}", bytes(100)) for n in range(900)),
    )
    await Writer(store).write(*kinds[0], *kinds[1], *(Rank("top", f"member{n}", -n) for n in range(900)))
    await store.close()
    with closing(sqlite3.connect(file)) as raw:
        pages = [
            page
            for [page] in raw.execute(
                "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf'", [part]
            )
        ]
    with file.open("r+b") as raw:
        for page in pages[len(pages) // 2 :][:1]:
            raw.seek((page - 1) * 1024)
            raw.write(bytes(1024))
    store = await opened()
    await store._inspection
    if part is None:
        await store.check()
        return
    with pytest.raises(StoreError, match="is damaged"):
        await store.check()
    await store.close()
    with pytest.raises(StoreError, match="left as it is"):
        await opened()


async def test_journal_without_its_file_is_not_thrown_away(opened, file):
    with child(WRITE_FOR_EVER, file.parent) as process:
        read_until(process, 1)
    file.write_bytes(b"")
    before = snapshot(file)
    with pytest.raises(StoreError, match="is damaged"):
        await opened()
    assert snapshot(file) == before


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (f"PRAGMA user_version = {FORMAT + 1}", "Upgrade"),
        ("PRAGMA user_version = 0", "no FreeCell Race server"),
        ("PRAGMA application_id = 0", "another program"),
    ],
)
async def test_file_in_an_unknown_format_is_refused_and_left_as_it_is(opened, file, change, advice):
    with closing(sqlite_file.connect(file)) as connection:
        connection.execute(change)
    before = snapshot(file)
    with pytest.raises(StoreError, match=advice):
        await opened()
    assert snapshot(file) == before


def test_checkpoint_reaches_the_disk_itself_on_macos(file):
    with closing(sqlite_file.connect(file)) as connection:
        assert connection.execute("PRAGMA checkpoint_fullfsync").fetchone() == (1,)


async def test_file_that_is_deleted_under_a_server_fails_the_check(opened, file):
    store = await opened()
    await store.check()
    shutil.rmtree(file.parent)
    with pytest.raises(StoreError, match="deleted or moved"):
        await store.check()


async def test_disk_that_takes_no_more_refuses_a_batch_whole_until_it_has_room(opened, file):
    body = """
    store = await open_store(redis_url=None, data_dir=folder)
    await store.commit("child", 1, [Commit([Append("log", b"a")])])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    batch = [Commit([Append("log", b"b")], {"log": Head(1, b"")}), Commit([Put("big", bytes(500_000))])]
    try:
        await store.commit("child", 2, batch)
    except StoreError as error:
        print(error)
    print(len(await store.read_log("log")))
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    print(await store.commit("child", 2, batch), flush=True)
    """
    with child(body, file.parent) as process:
        error, length, outcomes = process.stdout.read().splitlines()
    assert "disk that is full or failing" in error
    assert (length, outcomes) == ("1", "[None, None]")
    assert await contents(await opened(), "log") == [b"a", b"b"]


def test_sweep_frees_dead_rows_in_bounded_steps_and_spares_a_keys_new_life(file):
    with closing(sqlite_file.connect(file)) as connection:
        tables = Tables(connection)
        writes = [write for n in range(1200) for write in (Append("log", b"old"), Rank("top", str(n), n))]
        writes += [write for n in range(300) for write in (Put(f"r{n}", b""), Delete(f"r{n}"))]
        tables.commit("writer", 1, [Commit([*writes, Delete("log"), Delete("top"), Append("log", b"new")])])
        more = True
        while more:
            before = rows_in(connection)
            more = tables.sweep()
            assert before - rows_in(connection) <= SWEEP_ROWS
        assert rows_in(connection) == 2
        assert [entry.data for entry in tables.read_log("log", 1, 9)] == [b"new"]


async def test_open_store_frees_expired_rows_by_itself(opened, file, tmp_path):
    writes = [*[Append("log", b"x")] * 1200, Put("record", b"x"), Rank("top", "a", 1), Put("kept", b"x")]
    await Writer(await opened()).write(*writes, *[Expire(key, 1) for key in ("log", "record", "top")])

    def rows_in_a_copy() -> int | None:
        # The file itself is locked, and a copy made in the middle of a write may be unreadable.
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        shutil.copytree(file.parent, tmp_path / "copy")
        with closing(sqlite3.connect(tmp_path / "copy" / file.name)) as connection:
            try:
                return rows_in(connection)
            except sqlite3.DatabaseError:
                return None

    async def only_the_kept_record_is_left() -> bool:
        return await asyncio.to_thread(rows_in_a_copy) == 2

    await until(only_the_kept_record_is_left)
