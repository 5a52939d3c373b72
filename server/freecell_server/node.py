"""One server process, as a feature sees it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from .config import Config
from .runtime.core import Runtime
from .runtime.due import Guard
from .store import UPGRADED_JOB, Store
from .transport.gateway import Gateway

T = TypeVar("T")


class OperatorCommand(NamedTuple):
    """`freecell-server NAME ARGUMENTS`. It runs on the running server, or on a node that serves nobody."""

    name: str
    arguments: str
    about: str
    run: Callable[..., Awaitable[str]]
    """Takes a Node and the arguments, and returns what to print. Raises Refusal or StoreError."""
    is_final: bool = False
    """It cannot be undone, so it needs --yes."""
    gives_path: bool = False
    """What it returns is printed after the server's address."""


class Feature(NamedTuple):
    install: Callable[["Node"], None] = lambda node: None
    """Makes the feature's services, and registers its messages, routes, due jobs and folds."""
    commands: Sequence[OperatorCommand] = ()
    idle_keys: tuple[str, ...] = ()
    """Prefixes of the keys and jobs that it writes even if nobody uses the server. A restore drops them."""


class Node:
    def __init__(self, store: Store, config: Config, features: Sequence[Feature]) -> None:
        self.config = config
        self.runtime = Runtime(store)
        self.gateway = gateway = Gateway(self.runtime, config)
        self.sockets, self.routes, self.metrics = gateway.sockets, gateway.routes, gateway.metrics
        self.on_start: list[Callable[[], Awaitable[None]]] = []
        """Called when the runtime has started, before anyone can connect."""
        self.migrations: list[Callable[[], Awaitable[None]]] = []
        """Called in the background, at least once, when the store's data has come from an older format."""
        self.runtime.due.handle(UPGRADED_JOB, self._migrate)
        self._services: dict[type[Any], object] = {}
        for feature in features:
            feature.install(self)

    def add(self, service: T) -> T:
        """Offer a service to the features that come later."""
        self._services[type(service)] = service
        return service

    def get(self, kind: type[T]) -> T:
        return cast(T, self._services[kind])

    async def _migrate(self, _: str) -> Guard:
        for migrate in self.migrations:
            await migrate()
        return {}

    async def start(self) -> None:
        """Raises StoreError, or OSError if it cannot listen."""
        await self.runtime.start()
        for start in self.on_start:
            await start()
        await self.gateway.start()

    async def stop(self) -> None:
        await self.gateway.stop()
        await self.runtime.stop()
