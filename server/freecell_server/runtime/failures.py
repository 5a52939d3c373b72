"""What someone is told when their request ends in an exception."""

import structlog

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.store import StoreError

from .writer import unavailable

log = structlog.get_logger()


def refusal_for(error: Exception, event: str, **context: object) -> Refusal:
    """An error that is neither a refusal nor the store's is a bug, and is logged as `event`."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StoreError | TimeoutError):
        return unavailable()
    return report_bug(error, event, **context)


def report_bug(error: Exception, event: str, **context: object) -> Refusal:
    log.error(event, exc_info=error, **context)
    return Refusal(ErrorCode.INTERNAL, "the server failed; its log says why")
