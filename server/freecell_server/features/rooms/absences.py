"""What follows when a room's host or a racer stays away."""

from collections.abc import Iterator

from .rules.commands import Command, FreeSeats, ReplaceHost, Without
from .rules.decide import may_lose_seat, stakes_ratings
from .rules.state import Race

_UNREADY_GRACE_MS = 10_000


def noting_absent(race: Race, online: frozenset[str], command: Command) -> Command:
    """`online` must have been read after `race`, or someone who has just got ready could be missed."""
    absent = frozenset(seat for seat, each in race.racers.items() if each.ready and each.player not in online)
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
        seated = [racer for racer in race.racers.values() if may_lose_seat(race, racer)]
        host = None if race.is_over else race.host
        missed = {*filter(None, [host]), *(racer.player for racer in seated)} - online
        self._since = {player: self._since.get(player, now) for player in missed}
        gone = {player for player, at in self._since.items() if now - at >= self._grace_ms}
        late = {player for player, at in self._since.items() if now - at >= _UNREADY_GRACE_MS} | gone
        claims = {each.seat: each.claim for each in seated if each.player in (gone if each.ready else late)}
        if claims:
            yield noting_absent(race, online, FreeSeats(claims))
        if host is not None and online and host in gone:
            yield ReplaceHost(host, online)
