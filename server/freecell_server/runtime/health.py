"""Whether a node can do its work. `/readyz` gives the answer."""

import asyncio

import structlog

from ..store import StoreError
from .hosted import Host

log = structlog.get_logger()

_SECONDS_WHEN_WELL, _SECONDS_WHEN_NOT = 1.0, 0.25


class Health:
    """Also looks for the faults that fail no commit, such as a node that cannot hear the others."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._is_well = True

    @property
    def is_ready(self) -> bool:
        host = self._host
        return self._is_well and not (host.tasks.failure or host.writer.is_refusing or host.pulse.failing)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_WHEN_WELL if self._is_well else _SECONDS_WHEN_NOT)
            problem = await self._find_problem()
            if problem is not None and self._is_well:
                log.error("this node is not ready", error=problem)
            elif problem is None and not self._is_well:
                log.info("this node is ready again")
            self._is_well = problem is None

    async def _find_problem(self) -> str | None:
        host = self._host
        try:
            await host.store.check()
        except StoreError as error:
            return str(error)
        if not host.pulse.is_fresh(host.clock.now()):
            return f"It has not kept up with {host.store.description} for some seconds, so races stand still."
        return None
