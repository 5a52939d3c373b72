"""What a chat app shows in place of a link. Each feature describes its own links."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from starlette.routing import compile_path

from freecell_server.runtime.failures import refusal_for

from .http import Request
from .limits import API_COST, AddressLimits

_PATIENCE = 0.25
"""Seconds that a page waits for its preview."""


class Preview(NamedTuple):
    """Plain text, which anyone may read."""

    title: str
    description: str
    url: str


Describer: TypeAlias = Callable[..., Awaitable[Preview | None]]
"""Takes a Request and the path's parameters. A Refusal that it raises means no preview."""


class Previews:
    def __init__(self, limits: AddressLimits) -> None:
        self._describers: list[tuple[re.Pattern[str], Describer | None]] = []
        self._limits = limits

    def add(self, path: str, describe: Describer | None) -> None:
        """The first that matches is used. None is for a path such as `/t/new`, which holds no code."""
        self._describers.append((compile_path(path)[0], describe))

    async def find(self, request: Request) -> Preview | None:
        """It is charged as a request to the API is. Past a limit, or on any failure, there is none."""
        for pattern, describe in self._describers:
            if match := pattern.match(request.scope["path"]):
                parameters = {name: unquote(value) for name, value in match.groupdict().items()}
                return await self._describe(request, describe, parameters) if describe else None
        return None

    async def _describe(
        self, request: Request, describe: Describer, parameters: dict[str, str]
    ) -> Preview | None:
        charge = self._limits.charging(request.address, API_COST, is_read=True, is_guess="code" in parameters)
        try:
            async with asyncio.timeout(_PATIENCE), charge:
                return await describe(request, **parameters)
        except TimeoutError:
            return None
        except Exception as error:
            refusal_for(error, "a link's preview failed")
            return None
