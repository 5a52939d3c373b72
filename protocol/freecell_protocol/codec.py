"""Messages to msgpack and back."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_
from types import ModuleType
from typing import Any, Generic, TypeVar

import msgpack
import msgspec

from . import to_client, to_server

__all__ = ["SUBPROTOCOL", "Malformed", "UnknownMessage", "decode_to_client", "decode_to_server", "encode"]

SUBPROTOCOL = "freecell.v1"
TOKEN_HEADER = "Freecell-Token"
"""The percent-encoded token of whoever reads over HTTP, where the answer depends on who they are."""

_SMALL = 256
_check_structure = msgspec.msgpack.Decoder(msgspec.Raw).decode

_M = TypeVar("_M", bound=msgspec.Struct)


class Malformed(ValueError):
    """Bytes that are not a message. `id` is the request's, where it could be read."""

    def __init__(self, reason: str, request_id: int = 0) -> None:
        super().__init__(reason)
        self.id = request_id


class UnknownMessage(Malformed):
    """A well-formed message of a type that this version does not know."""


encode: Callable[[to_client.Message | to_server.Message], bytes] = msgspec.msgpack.Encoder().encode


class Decoder(Generic[_M]):
    """Reads the messages of one direction."""

    def __init__(self, module: ModuleType, base: type[_M]) -> None:
        self.types: dict[str, type[_M]] = dict(_tagged(module, base))
        self._direct = msgspec.msgpack.Decoder(reduce(or_, self.types.values())).decode

    def __call__(self, data: bytes) -> _M:
        """Raises Malformed, whose text never repeats much of the input."""
        if len(data) <= _SMALL:
            # A move is read in one step. The long way round is for large messages, and to say what is wrong.
            try:
                return self._direct(data)
            except (ValueError, RecursionError):
                pass
        try:
            if len(data) > _SMALL:
                # msgpack makes room for each array that is announced, so see first that they are all there.
                _check_structure(data)
            fields: Any = msgpack.unpackb(data, max_ext_len=0)
        except (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError):
            raise Malformed("the message is not valid msgpack") from None
        if type(fields) is not dict or type(tag := fields.get("t")) is not str:
            raise Malformed("a message is a map with its type in the string `t`")
        if (kind := self.types.get(tag)) is None:
            raise UnknownMessage(f"there is no message of type {tag[:32]!a}", _request_id(fields))
        try:
            return msgspec.convert(fields, kind, builtin_types=(bytes,))
        except msgspec.ValidationError as error:
            raise Malformed(f"bad `{tag}`: {_shorten(str(error))}", _request_id(fields)) from None


def unknown_settings(data: bytes, settings: msgspec.Struct) -> list[str]:
    """The first few of a request's settings that reading it as `settings` left out."""
    sent = msgpack.unpackb(data, strict_map_key=False, unicode_errors="replace").get("settings", {})
    return [str(name)[:32] for name in sent if name not in settings.__struct_encode_fields__][:10]


def _tagged(module: ModuleType, base: type[_M]) -> Iterator[tuple[str, type[_M]]]:
    for kind in vars(module).values():
        # A class that only groups messages keeps msgspec's default tag, its own name.
        if isinstance(kind, type) and issubclass(kind, base) and kind.__struct_config__.tag != kind.__name__:
            yield str(kind.__struct_config__.tag), kind


def _request_id(fields: dict[str, Any]) -> int:
    request_id = fields.get("id")
    return request_id if type(request_id) is int and 0 <= request_id < 2**53 else 0


def _shorten(text: str) -> str:
    return text if len(text) <= 160 else f"{text[:80]}...{text[-60:]}"


decode_to_server = Decoder(to_server, to_server.Message)
decode_to_client = Decoder(to_client, to_client.Message)
