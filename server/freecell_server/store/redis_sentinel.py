"""Following a primary through Redis Sentinel."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from .interface import StoreError
from .redis_address import Address, Place
from .redis_pool import Pool

_FRESH_S = 0.25
"""How long an answer is trusted, and so how long a demoted primary can go unnoticed."""
_ASK_S = 2.0


class _Answer(NamedTuple):
    epoch: int
    """Each failover raises it."""
    heard_at: float
    primary: Place


class Sentinels:
    """Asks the sentinels again and again, since an old primary that they cannot reach still takes writes."""

    def __init__(self, sentinels: Sequence[Address], service: str, description: str) -> None:
        self._service = service
        self._description = description
        self._links = [Pool(address) for address in sentinels]
        self._answers: dict[Pool, _Answer] = {}
        self._asking: dict[Pool, asyncio.Task[StoreError | None]] = {}
        self._time = asyncio.get_running_loop().time

    async def primary(self) -> Place:
        """Raises StoreError unless half of the sentinels answer: without them, this may be the lost side."""
        since = self._time() - _FRESH_S
        if silent := self._wanted(since):
            waiting = {self._asking.get(pool) or self._start_asking(pool) for pool in silent}
            problem = None
            while waiting and self._wanted(since):
                done, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    problem = problem if task.cancelled() else task.result() or problem
            if self._wanted(since):
                raise StoreError(f"{self._description}: too few sentinels answer. {problem or ''}".strip())
        return max(self._answers.values()).primary

    async def close(self) -> None:
        if asking := list(self._asking.values()):
            for task in asking:
                task.cancel()
            await asyncio.wait(asking)
        for pool in self._links:
            await pool.close()

    def _wanted(self, since: float) -> list[Pool]:
        """The sentinels not heard since then, or none if enough have been."""
        heard = {pool for pool, answer in self._answers.items() if answer.heard_at >= since}
        return [pool for pool in self._links if pool not in heard and 2 * len(heard) < len(self._links)]

    def _start_asking(self, pool: Pool) -> asyncio.Task[StoreError | None]:
        task = self._asking[pool] = asyncio.create_task(self._ask(pool))
        return task

    async def _ask(self, pool: Pool) -> StoreError | None:
        try:
            async with asyncio.timeout(_ASK_S):
                # During a failover the first reply has the new epoch and still the old address.
                fields = await pool.call("SENTINEL", "MASTER", self._service)
                host, port = await pool.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._service)
            epoch = int(dict(zip(fields[::2], fields[1::2], strict=True))[b"config-epoch"])
            self._answers[pool] = _Answer(epoch, self._time(), Place(host.decode(), int(port)))
        except StoreError as error:
            return error
        except TimeoutError:
            return StoreError(f"{pool.description} did not answer within {_ASK_S:g} seconds.")
        except (KeyError, TypeError, ValueError):
            return StoreError(f"{pool.description} does not name a primary for {self._service}.")
        finally:
            del self._asking[pool]
        return None
