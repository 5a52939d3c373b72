"""Wake-ups between writers, for the stores that several nodes can share."""

from contextlib import aclosing

import pytest

from freecell_server.store import Append, Commit, Head
from tests.server.store.driving import Writer, contents

pytestmark = pytest.mark.parametrize("store_options", ["redis"], indirect=True)


async def test_wakeups_begin_with_none_then_name_the_topics_of_applied_commits(store, writer):
    async with aclosing(store.wakeups("listener")) as wakeups:
        assert await anext(wakeups) is None
        await writer.batch(
            Commit([Append("log", b"a")], wakes=["a", "♠"]),
            Commit(heads={"log": Head(9, b"")}, wakes=["refused"]),
            Commit(wakes=["b", "a"]),
        )
        assert await anext(wakeups) == ["a", "♠", "b"]
        assert await contents(store, "log") == [b"a"]


async def test_writer_hears_others_and_never_itself(store):
    one, two = Writer(store, "one"), Writer(store, "two")
    async with aclosing(store.wakeups("one")) as heard_by_one, aclosing(store.wakeups("two")) as heard_by_two:
        assert [await anext(heard_by_one), await anext(heard_by_two)] == [None, None]
        await one.wake("from one")
        await two.write(Append("log", b"no topic"))
        await two.wake("from two")
        assert [await anext(heard_by_one), await anext(heard_by_two)] == [["from two"], ["from one"]]
