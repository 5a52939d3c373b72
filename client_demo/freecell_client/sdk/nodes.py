"""The addresses of one server's nodes, and which of them to try next."""

import random
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from freecell_protocol.errors import ErrorCode, Refusal

from .address import Address
from .errors import Unreachable

T = TypeVar("T")


class Nodes:
    def __init__(self, urls: str | Sequence[str], *, spread: bool) -> None:
        """Raises ValueError."""
        self.addresses = deque(dict.fromkeys(map(Address.parse, [urls] if isinstance(urls, str) else urls)))
        """The one in use first."""
        if not self.addresses:
            raise ValueError("a client needs at least one address")
        if spread and len(self.addresses) > 1:
            self.addresses.rotate(random.randrange(len(self.addresses)))

    def avoid(self, address: Address) -> None:
        if self.addresses[0] == address:
            self.addresses.rotate(-1)

    async def first(self, attempt: Callable[[Address], Awaitable[T]]) -> T:
        """What `attempt` gives on the first node that can serve. It raises as the last one does."""
        *others, last = self.addresses
        for address in others:
            try:
                return await attempt(address)
            except (Unreachable, Refusal) as error:
                if isinstance(error, Refusal) and error.code != ErrorCode.UNAVAILABLE:
                    raise
                self.avoid(address)
        return await attempt(last)
