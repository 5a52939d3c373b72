import asyncio

import pytest

from freecell_server.store.deadline import Deadline


async def wait(deadline, until):
    with deadline:
        await until.wait()


async def test_only_the_calls_that_hang_time_out_each_after_its_own_time():
    deadline, time = Deadline(0.05), asyncio.get_running_loop().time
    with deadline:
        pass
    for _ in range(2):
        await asyncio.sleep(0.02)
        began = time()
        with pytest.raises(TimeoutError):
            await wait(deadline, asyncio.Event())
        assert time() - began >= 0.049
        assert not asyncio.current_task().cancelling()


async def test_a_call_that_was_answered_is_not_cancelled_later():
    with Deadline(0.01):
        pass
    await asyncio.sleep(0.03)
    assert not asyncio.current_task().cancelling()


@pytest.mark.parametrize("seconds", [0.01, 60])
async def test_a_cancellation_from_outside_stays_one(seconds):
    leaving = asyncio.Event()

    async def slow_to_leave():
        with Deadline(seconds):
            try:
                await asyncio.sleep(0.05 if seconds == 60 else 60)
            finally:
                leaving.set()
                await asyncio.Event().wait()

    task = asyncio.create_task(slow_to_leave())
    await leaving.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
