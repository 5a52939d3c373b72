"""Fields whose list of values may grow. They are read as any string, so that an older client can go on."""

from typing import get_args

from msgspec import Meta


def open_enum(values: object) -> Meta:
    """Notes on a string field the Literal of the values that this version sends."""
    return Meta(extra={"open_enum": get_args(values)})
