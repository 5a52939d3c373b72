"""The FreeCell Race server. Run `freecell-server`, or embed it with `async with serve(Config())`."""

from .config import Config
from .server import Server, serve
from .store import StoreError

__all__ = ["Config", "Server", "StoreError", "serve"]
