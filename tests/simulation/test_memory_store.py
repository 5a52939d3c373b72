"""The store in memory passes the contract suite of the real ones."""

import time

import pytest

from freecell_server.store import Append, Commit, Put
from tests.server.store import test_contract_commits, test_contract_indexes, test_contract_wakeups
from tests.server.store.driving import Writer, contents
from tests.simulation.memory_store import MemoryStore

# It is never opened or closed, and has no transaction that could fail half way.
_FOR_REAL_STORES = {
    "test_description_says_what_and_where",
    "test_batch_that_fails_half_way_leaves_no_trace",
    "test_data_and_receipts_outlive_the_store_object",
    "test_every_method_of_a_closed_store_raises_store_error",
    "test_closing_the_store_ends_its_wakeups",
}
globals().update(
    (name, test)
    for suite in (test_contract_commits, test_contract_indexes, test_contract_wakeups)
    for name, test in vars(suite).items()
    if name.startswith("test_") and name not in _FOR_REAL_STORES
)


@pytest.fixture
def store():
    return MemoryStore(lambda: time.time_ns() // 10**6)


@pytest.fixture
def writer(store):
    return Writer(store)


async def test_lost_tail_takes_its_writes_and_its_receipt(store, writer):
    await writer.write(Append("log", b"kept"))
    await writer.write(Append("log", b"lost"), Put("record", b"lost"))
    store.lose_after(1)
    assert (await contents(store, "log"), await store.get(["record"])) == ([b"kept"], [None])
    await store.commit(writer.name, writer.number, [Commit([Append("log", b"sent again")])])
    assert await contents(store, "log") == [b"kept", b"sent again"]
