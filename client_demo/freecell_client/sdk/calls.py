"""What the tournaments that a player follows want of them now, and what staying away has cost."""

from dataclasses import dataclass
from typing import Literal

from freecell_protocol.tournaments import Match, Standing, TournamentInfo

from .tournament import Tournament

Loss = Literal["absent", "no_show", "lost"]


@dataclass(frozen=True)
class Call:
    kind: Literal["check_in", "ready", "paused", "begun"]
    until: int | None = None
    """The deadline on the server's clock, if the tournament gives one."""


def call_to(t: TournamentInfo, me: Standing) -> Call | None:
    if me.status != "in":
        return None
    if t.phase == "check_in":
        return None if me.checked_in else Call("check_in", t.starts_at)
    match = next((each for each in t.matches if me.race and each.id == me.match), None)
    if match is None:
        return None
    if match.begun:
        return Call("begun")
    return Call("paused" if match.no_show_at is None else "ready", match.no_show_at)


def loss_in(match: Match, entrant: int) -> Loss | None:
    """How an entrant lost a match, if they did."""
    slot = next((each for each in match.slots if each.entrant == entrant), None)
    if slot is None or match.status != "done" or match.draw:
        return None
    if slot.place is not None and slot.place <= match.advance:
        return None
    stayed_away = match.how == "no_show" or (match.how == "played" and slot.place is None)
    return "no_show" if stayed_away else "lost"


class Calls:
    """One tournament's calls to its player."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.call: Call | None = None
        self.room: str | None = None
        """The room of the latest call."""
        self._called_to: set[str | None] = set()
        """The ids of matches, and None for check-in."""
        tournament.listen(lambda _: self._update())
        self._update()

    @property
    def loss(self) -> Loss | None:
        """Of something that they were called to, until `dismiss_loss` or until an organiser takes it back."""
        return next(iter(self._losses().values()), None)

    def dismiss_loss(self) -> None:
        self._called_to -= self._losses().keys()

    def _losses(self) -> dict[str | None, Loss]:
        if (me := self.tournament.me) is None:
            return {}
        if me.status == "absent":
            return {None: "absent"} if None in self._called_to else {}
        called = (match for match in self.tournament.info.matches if match.id in self._called_to)
        return {match.id: loss for match in called if (loss := loss_in(match, me.entrant))}

    def _update(self) -> None:
        me = self.tournament.me
        self.call = None if me is None else call_to(self.tournament.info, me)
        if me is not None and self.call is not None:
            self._called_to.add(me.match if me.race else None)
            self.room = me.race
