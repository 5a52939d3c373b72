"""The socket messages that features register."""

from collections.abc import Awaitable, Callable
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from freecell_protocol import to_client, to_server

from .limits import PLAIN_COST

T = TypeVar("T")
R = TypeVar("R", bound=to_server.Request)

MessageHandler: TypeAlias = Callable[[T, R], Awaitable[to_client.Answer | None]]
"""None is answered with `ok`. Raises Refusal."""


class Registration(NamedTuple):
    handler: MessageHandler[Any, Any]
    cost: float
    is_large: bool
    is_slow: bool


class Messages(Generic[T]):
    """The requests that one kind of socket takes. Each handler is given a T with its request."""

    def __init__(self) -> None:
        self.registered: dict[type[to_server.Request], Registration] = {}

    def on(
        self,
        *kinds: type[to_server.Request],
        cost: float = PLAIN_COST,
        is_large: bool = False,
        is_slow: bool = False,
    ) -> Callable[[MessageHandler[T, R]], MessageHandler[T, R]]:
        """One with a large answer counts as many messages. Later requests do not wait for a slow one."""

        def register(handler: MessageHandler[T, R]) -> MessageHandler[T, R]:
            self.registered |= dict.fromkeys(kinds, Registration(handler, cost, is_large, is_slow))
            return handler

        return register
