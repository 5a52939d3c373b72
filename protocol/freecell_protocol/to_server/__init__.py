"""Messages from a client to the server."""

# ruff: noqa: F403, I001
from .base import *
from .rooms import *
from .tournaments import *
from .trials import *
from .events import *
from .online import *
from .accounts import *
from .moderation import *

__all__ = [
    name for name, value in list(globals().items()) if getattr(value, "__module__", "").startswith(__name__)
]
