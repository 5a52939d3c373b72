"""What follows when a room's host or a racer stays away."""

from collections.abc import Iterator

from .rules.commands import Command, FreeSeats, ReplaceHost, Without
from .rules.decide import may_lose_seat, stakes_ratings
from .rules.state import Race

_UNREADY_GRACE_MS = 10_000


def noting_absent(race: Race, online: frozenset[str], command: Command) -> Command:
    """`online` must have been read after `race`, or someone who has just got ready could be missed."""
    absent = frozenset(
        seat for seat, each in race.entrants.items() if each.ready and each.player not in online
    )
    return Without(absent, command) if stakes_ratings(race) else command


class Absences:
    """Since when one node has missed each of a room's people. Times are on the room's clock."""

    def __init__(self, host_grace_ms: int) -> None:
        self._grace_ms = host_grace_ms
        self._since: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self._since)

    def note(self, race: Race, online: frozenset[str], now: int) -> Iterator[Command]:
        """Take in who is connected, and give the commands that their absences now call for."""
        seated = [entrant for entrant in race.entrants.values() if may_lose_seat(race, entrant)]
        host = None if race.is_over else race.host
        missed = {*filter(None, [host]), *(entrant.player for entrant in seated)} - online
        since = self._since = {player: self._since.get(player, now) for player in missed}

        def is_overdue(player: str, grace_ms: int) -> bool:
            return player in since and now - since[player] >= min(grace_ms, self._grace_ms)

        claims = {
            entrant.seat: entrant.claim
            for entrant in seated
            if is_overdue(entrant.player, self._grace_ms if entrant.ready else _UNREADY_GRACE_MS)
        }
        if claims:
            yield noting_absent(race, online, FreeSeats(claims))
        if host is not None and online and is_overdue(host, self._grace_ms):
            yield ReplaceHost(host, online)
