"""The short codes of rooms and tournaments, and finding a log by a code as someone typed it."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Generic

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import room_code

from ..runtime.hosted import HostedLog
from ..runtime.logs import Logs, NoSuchLog
from ..runtime.machine import C, E, S

# No vowels, so that a code spells no word, and nothing that is misread: 0 O, 1 I L, 2 Z, 5 S.
_LETTERS = "BCDFGHJKMNPQRTVWXY346789"
_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


class ByCode(Generic[S, C, E]):
    def __init__(self, logs: Logs[S, C, E], noun: str) -> None:
        self.logs = logs
        self._noun = noun

    async def acquire(self, typed_code: str) -> HostedLog[S, C, E]:
        """The log, until `logs.release`. Raises a Refusal if there is none."""
        if (code := room_code(typed_code)) is None:
            raise Refusal(ErrorCode.NOT_FOUND, f"that is not a {self._noun} code: a code is like K7QX4M")
        try:
            return await self.logs.acquire(code)
        except NoSuchLog:
            raise Refusal(ErrorCode.NOT_FOUND, f"there is no {self._noun} {code}; check the code") from None

    @asynccontextmanager
    async def open(self, typed_code: str) -> AsyncIterator[HostedLog[S, C, E]]:
        hosted = await self.acquire(typed_code)
        try:
            yield hosted
        finally:
            self.logs.release(hosted)
