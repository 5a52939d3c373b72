"""How the server's log is written."""

import sys

import structlog

from .config import Config


def configure_logging(config: Config) -> None:
    """Tracebacks are plain, since one with local variables could show a token."""
    processors: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    if config.log_format == "json":
        processors += [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    else:
        plain = structlog.dev.plain_traceback
        processors.append(
            structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), exception_formatter=plain)
        )
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(config.log_level),
        # Looked up for each line, since a program that embeds the server may redirect it.
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
