"""The FreeCell Race server. Run `freecell-server`, or embed it with `async with serve(Config())`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Config", "Server", "StoreError", "serve"]

if TYPE_CHECKING:
    from .config import Config
    from .server import Server, serve
    from .store import StoreError
else:
    _MODULES = {"Config": ".config", "Server": ".server", "StoreError": ".store", "serve": ".server"}

    def __getattr__(name: str) -> object:
        """Imported on first use, since a worker process needs one function and not the whole server."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
