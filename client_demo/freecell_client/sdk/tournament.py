"""Following a tournament, playing in it and organising it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import cast

from freecell_protocol import to_client, to_server
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.tournament_diffs import tournament_update
from freecell_protocol.tournaments import (
    Claim,
    DroppedEntrant,
    Match,
    Plain,
    Standing,
    TournamentInfo,
    TournamentPhase,
)

from .errors import Unreachable
from .live import Live, until_among
from .nodes import Nodes
from .tournament_mirror import expanded, patched_tournament, updated_tournament
from .wire import Wire

_RETRY_SECONDS = 0.25


class Tournament(Live):
    """A live copy of a tournament, made by `Client.follow`. Entrants are named by their `entrant` number."""

    def __init__(
        self,
        nodes: Nodes,
        code: str,
        hello: to_server.Hello,
        player: Player | None,
        patience: float | None,
    ) -> None:
        super().__init__(nodes, f"/ws/tournaments/{code}", hello, patience)
        self.code = code
        self._player = player
        self._info: TournamentInfo | None = None
        self._copy_of = partial(Tournament, nodes, hello=hello, player=player, patience=patience)
        self._knockout: Tournament | None = None
        self._opening_knockout = asyncio.Lock()

    async def close(self) -> None:
        await super().close()
        if self._knockout is not None:
            await self._knockout.close()

    @property
    def info(self) -> TournamentInfo:
        """Settings, standings, matches and the audit list."""
        assert self._info is not None
        return self._info

    @property
    def phase(self) -> TournamentPhase:
        return self.info.phase

    @property
    def is_over(self) -> bool:
        return self.phase in ("finished", "cancelled")

    @property
    def me(self) -> Standing | None:
        """Your entry, if you have one."""
        player = self._player
        return next((each for each in self.info.standings if player and each.player == player.id), None)

    @property
    def is_organiser(self) -> bool:
        return self._player is not None and any(each.id == self._player.id for each in self.info.organisers)

    def match(self, match_id: str) -> Match:
        """Raises KeyError."""
        return {match.id: match for match in self.info.matches}[match_id.upper()]

    def held_up_by(self) -> list[Match]:
        """The matches now being played that must end before your next one can begin."""
        return [] if (me := self.me) is None else holding_up(self.info, me)

    async def last_stage(self) -> "Tournament":
        """For a group stage its knockout, which is closed along with it. For any other, itself."""
        async with self._opening_knockout:
            while self._knockout is None and (code := self.info.next_stage) is not None:
                await self.until(lambda: self.connection == "online")
                knockout = self._copy_of(code)
                try:
                    await knockout._connection.open()
                    self._knockout = knockout
                except Unreachable:
                    await asyncio.sleep(_RETRY_SECONDS)
                except Refusal as refusal:
                    if refusal.code != ErrorCode.NOT_FOUND:
                        raise
                    break  # It was cancelled, and has since been deleted.
        return self._knockout or self

    # Playing.

    async def enter(self, key: str | None = None) -> None:
        """Enter under your own name, or with a claim link's key under a roster's, in place of any other."""
        await self._request_until_answered(to_server.Enter(key))

    async def release(self) -> None:
        """Give back a roster name that you claimed by mistake. Its link then works again."""
        await self._connection.request(to_server.Release())

    async def check_key(self, key: str) -> Standing:
        """The roster name that a claim link's key is for. It needs no player, and changes nothing.

        Raises Refusal if the key is wrong, replaced or used by someone else.
        """
        await self._request_until_answered(to_server.CheckKey(key))
        entrant = int(key.partition("-")[0])
        return next(each for each in self.info.standings if each.entrant == entrant)

    async def check_in(self, entrant: int | None = None) -> None:
        """Check yourself in or, as an organiser, someone else."""
        await self._request_until_answered(to_server.CheckIn(entrant))

    async def withdraw(self) -> None:
        await self._connection.request(to_server.Withdraw())

    async def games(self) -> AsyncIterator[str]:
        """The code of each room that you should join, as it opens, until the tournament is over.

        From a group stage it goes on through the knockout.
        """
        given: set[str | None] = {None}
        last = await self.last_stage()
        stages = [self] if last is self else [self, last]

        def race() -> str | None:
            return next((me.race for each in stages if (me := each.me) and me.race not in given), None)

        while True:
            await until_among(stages, lambda: race() or all(each.is_over for each in stages))
            if (code := race()) is None:
                return
            given.add(code)
            yield code

    async def finished(self) -> list[Standing]:
        """Wait until it is finished or cancelled, and give the standings."""
        await self.until(lambda: self.is_over)
        return self.info.standings

    # Organising.

    async def edit(self, **changes: Plain) -> None:
        """Before the start, change the settings that are named, as in `edit(name="Club night", rounds=5)`."""
        await self._request_until_answered(to_server.Edit(changes))

    async def add_entrants(self, names: Sequence[str]) -> None:
        await self._connection.request(to_server.AddEntrants(tuple(names)))

    async def invite(self, names: Sequence[str], *, invited: bool = True) -> None:
        """Let these players enter with no claim link, and tell them."""
        await self._request_until_answered(
            to_server.Invite((names,) if isinstance(names, str) else tuple(names), invited)
        )

    async def describe(self, text: str) -> None:
        await self._request_until_answered(to_server.Describe(text))

    async def claims(self) -> list[Claim]:
        """The keys of the roster names that are waiting to be claimed."""
        return cast(to_client.Claims, await self._connection.request(to_server.GetClaims())).claims

    async def reissue(self, entrant: int) -> Claim:
        """A new key for a roster name. The old one stops working."""
        await self._connection.request(to_server.Reissue(entrant))
        return next(claim for claim in await self.claims() if claim.entrant == entrant)

    async def open_check_in(self) -> None:
        await self._request_until_answered(to_server.OpenCheckIn())

    async def reseed(self, order: Sequence[int]) -> None:
        """Make these the top seeds. The others follow in their present order."""
        await self._connection.request(to_server.Reseed(tuple(order)))

    async def start(self) -> None:
        await self._connection.request(to_server.Start())

    async def pause(self) -> None:
        await self._request_until_answered(to_server.Pause())

    async def resume(self) -> None:
        await self._request_until_answered(to_server.Pause(paused=False))

    async def extend(self, seconds: int, match: str | None = None) -> None:
        """Put off a match's no-show deadline or, with no match, the set time of the start."""
        await self._connection.request(to_server.Extend(seconds, match))

    async def drop(self, entrant: int) -> None:
        """Remove an entrant before the start, or disqualify one after it."""
        await self._connection.request(to_server.Drop(entrant))

    async def dropped(self) -> list[DroppedEntrant]:
        """Those who were removed or disqualified, withdrew, or were left out at the start."""
        return cast(to_client.Dropped, await self._connection.request(to_server.GetDropped())).entrants

    async def reinstate(
        self, entrant: int, *, confirm: to_client.Voids | Sequence[str] | None = None
    ) -> to_client.Voids:
        """Put back one of the `dropped`. It previews and confirms as `correct` does."""
        return cast(
            to_client.Voids, await self._connection.request(to_server.Reinstate(entrant, _agreed(confirm)))
        )

    async def correct(
        self,
        match: str,
        order: Sequence[int] | None = None,
        *,
        draw: bool = False,
        confirm: to_client.Voids | Sequence[str] | None = None,
    ) -> to_client.Voids:
        """Give a match to `order[0]`, or else make it a `draw`. Returns what this voids and reopens.

        It is only a preview until you pass what the preview returned, or its `matches`, as `confirm`.
        """
        if bool(order) == draw:
            raise ValueError("give either an order, with the winner first, or draw=True")
        return await self._amend(match, tuple(order) if order else None, draw, confirm)

    async def replay(
        self, match: str, *, confirm: to_client.Voids | Sequence[str] | None = None
    ) -> to_client.Voids:
        """Have a match played again on new deals. It previews and confirms as `correct` does."""
        return await self._amend(match, None, False, confirm)

    async def appoint(self, name: str | int, *, outsider: bool = False) -> None:
        """Make a co-organiser of an entrant, given by number, or of the server's player of that name.

        A name that a different entrant goes by is refused, unless you say that you mean the `outsider`.
        """
        await self._request_until_answered(_appointment(name, organiser=True, outsider=outsider))

    async def dismiss(self, name: str | int) -> None:
        await self._request_until_answered(_appointment(name, organiser=False, outsider=False))

    async def cancel(self) -> None:
        await self._connection.request(to_server.Cancel())

    async def _amend(
        self,
        match: str,
        order: tuple[int, ...] | None,
        draw: bool,
        confirm: to_client.Voids | Sequence[str] | None,
    ) -> to_client.Voids:
        request = to_server.Amend(match, order, draw, _agreed(confirm))
        return cast(to_client.Voids, await self._connection.request(request))

    async def _enter(self, wire: Wire) -> None:
        await wire.request(to_server.Follow(compact=True))

    def _receive(self, message: to_client.Message) -> None:
        if isinstance(message, to_client.TournamentPatch):
            before, self._info = self.info, patched_tournament(self.info, message)
            message = tournament_update(before, self._info)  # Listeners are promised this form.
        elif isinstance(message, to_client.TournamentUpdate):
            self._info = expanded(updated_tournament(self._info, message))
            message = tournament_update(None, self._info) if message.whole else message
        super()._receive(message)


def holding_up(t: TournamentInfo, me: Standing) -> list[Match]:
    """Follow what they wait for back to the matches that are being played."""
    matches = {match.id: match for match in t.matches}
    waits = {each.entrant: each for each in t.standings}
    seen, ahead = {me.match}, list(me.waiting_for)
    found = []
    while ahead:
        if (match := matches.get(ahead.pop())) is None or match.id in seen or match.status == "done":
            continue
        seen.add(match.id)
        if match.status == "playing":
            found.append(match)
            continue
        for slot in match.slots:
            ahead += filter(None, [slot.source if slot.entrant is None else waits[slot.entrant].match])
    return sorted(found, key=lambda match: match.number)


def _agreed(confirm: to_client.Voids | Sequence[str] | None) -> tuple[str, ...] | None:
    matches = confirm.matches if isinstance(confirm, to_client.Voids) else confirm
    return None if matches is None else tuple(matches)


def _appointment(who: str | int, *, organiser: bool, outsider: bool) -> to_server.Appoint:
    if isinstance(who, int):
        return to_server.Appoint(organiser=organiser, entrant=who)
    return to_server.Appoint(who, organiser, outsider=outsider)
