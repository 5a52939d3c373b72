"""Checking passwords, with guesses limited so that nobody can lock another out.

No limit is on a name alone. A name that many addresses are guessing at only makes each wrong guess dearer, so
the right password always works from an address that has not been wrong.
"""

from functools import partial

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import name_key
from freecell_server.features.players.service import Found
from freecell_server.node import Node
from freecell_server.runtime.workers import Workers
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

from . import hashing

_SHORTEST, _LONGEST = 8, 200
_AT_A_NAME, _FROM_AN_ADDRESS, _UNTIL_DEARER = 10, 100, 30
"""Wrong guesses an hour: at one name from one address, at all names from it, and at one name from all."""
_MOST_WAITING = 16
_CPU_SECONDS = 5
"""With a limit, the process is ahead of the solver's on a busy machine."""


class Passwords:
    def __init__(self, node: Node) -> None:
        self._workers = node.runtime.own(Workers(1, most_waiting=_MOST_WAITING, cpu_seconds=_CPU_SECONDS))
        later = "an hour; try later, or use a pairing code from a device that is signed in"
        self._at_a_name = Allowance(f"wrong guesses at a name's password {later}", _AT_A_NAME)
        self._from_an_address = Allowance(f"wrong guesses at passwords {later}", _FROM_AN_ADDRESS)
        self._from_all = Allowance("wrong guesses", _UNTIL_DEARER)

    async def hashed(self, session: Session, name: str, password: str) -> str:
        """Raises a Refusal for one that is too easy."""
        if not _SHORTEST <= len(password) <= _LONGEST:
            raise Refusal(ErrorCode.BAD_PASSWORD, f"a password has {_SHORTEST} to {_LONGEST} characters")
        if name_key(password) == name_key(name) or len(set(password)) < 3:
            raise Refusal(ErrorCode.BAD_PASSWORD, "that password is too easy to guess")
        return await self._workers.run(hashing.hashed, password, session.asker)

    async def check(self, session: Session, found: Found, password: str) -> None:
        """Raises a Refusal unless it is their password, or they have none."""
        if (password_hash := found.stored.password_hash) is None:
            return
        # A device that is signed in has counts of its own, which no stranger on its network can use up.
        is_own = session.player is not None and session.player.id == found.id
        guesser = session.token_hash.hex() if is_own else session.socket.address
        pair = f"{guesser} {found.id}"
        self._at_a_name.spend(pair)
        self._from_an_address.spend(guesser)
        if await self._workers.run(partial(hashing.matches, password_hash), password, session.asker):
            self._at_a_name.owe(pair, -1)
            self._from_an_address.owe(guesser, -1)
            return
        try:
            self._from_all.spend(found.id)
        except Refusal:
            self._at_a_name.owe(pair, _AT_A_NAME + _AT_A_NAME)
        raise Refusal(ErrorCode.BAD_PASSWORD, "that is not the password for this name")
