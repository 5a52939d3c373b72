"""What a client sent and received on one connection, read from the bytes and not from the SDK."""

import math
from functools import cached_property

from websockets.frames import Opcode, apply_mask

from freecell_protocol.codec import decode_to_client, decode_to_server


class Transcript:
    def __init__(self, device, node):
        self.device = device
        self.node = node
        self._chunks = []

    def sent_bytes(self, at, data):
        self._chunks.append((at, True, data))

    def received_bytes(self, at, data):
        self._chunks.append((at, False, data))

    def first_received(self, text):
        """When these bytes first came, in any message or page."""
        return next((at for at, sent, data in self._chunks if not sent and text in data), math.inf)

    @property
    def person(self):
        """A device is named `person/number`."""
        return self.device.partition("/")[0]

    @property
    def path(self):
        return self._chunks[0][2].split()[1].decode() if self._chunks else ""

    @cached_property
    def room(self):
        """The code of the room that it connected to, if it did."""
        return self.path.removeprefix("/ws/rooms/") if self.path.startswith("/ws/rooms/") else None

    @cached_property
    def messages(self):
        """Each message of either direction with its true time, in the client's order."""
        messages, upgraded = [], False
        for at, sent, data in self._chunks[1:]:
            if not upgraded:
                if not data.startswith(b"HTTP/1.1 101"):
                    break
                upgraded, data = True, data.partition(b"\r\n\r\n")[2]
            decode = decode_to_server if sent else decode_to_client
            messages += [(at, decode(payload)) for payload in _binary_payloads(data)]
        return messages


def _binary_payloads(data):
    """Both ends write whole frames, and the network keeps each write whole."""
    at = 0
    while at < len(data):
        opcode, masked, length = data[at] & 0x0F, data[at + 1] >> 7, data[at + 1] & 0x7F
        wide = {126: 2, 127: 8}.get(length, 0)
        if wide:
            length = int.from_bytes(data[at + 2 : at + 2 + wide])
        start = at + 2 + wide + 4 * masked
        at = start + length
        if opcode == Opcode.BINARY:
            yield apply_mask(data[start:at], data[start - 4 : start]) if masked else data[start:at]
