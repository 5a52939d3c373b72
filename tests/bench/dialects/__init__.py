"""How to talk to each contender. A dialect can:

- `await start(ports, lap, size, index)`: open room number `index` and seat its racers, who take the ports in
  turn. It gives the room's code, and a link for each seat.
- `await watch(port, code)`: a spectator's link.
- `move(lap, seat, n)`: a move's message.
- `ack_mark(seat)`: bytes that occur once in each acknowledgement, so that these can be counted unparsed.
- `stories(tapes, seats)`: really decode what was recorded.
"""

from .colyseus import Colyseus
from .ours import Ours
from .relay import Relay

DIALECTS = {"ours": Ours(), "colyseus": Colyseus(), "relay": Relay()}
