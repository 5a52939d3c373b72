"""Players' entries and the standings, kept in step with the rooms of their tries.

Each write is guarded by the entry's version and by the heads of the logs that it was worked out from. So a
try is counted once, on any node, and never against a disqualification or a close that this node has missed.
"""

from collections.abc import Callable, Sequence

import msgspec

from freecell_protocol.draw import lot
from freecell_protocol.rooms import Player
from freecell_server.features.results.entries import Overruled, append
from freecell_server.features.results.voids import Voids
from freecell_server.features.rooms.rules.events import Joined
from freecell_server.features.rooms.rules.standings import is_too_fast
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.rooms.service import RaceLog, Rooms
from freecell_server.node import Node
from freecell_server.runtime.due import NoSuchLog
from freecell_server.runtime.machine import encode
from freecell_server.store import Commit, Put, Rank, Schedule, Unrank, Write
from freecell_server.transport.limits import Allowance

from . import keys
from .rules import attempts, entries, streaks
from .rules.entries import Attempt, Entry
from .rules.state import Trial
from .service import TrialLog

decode_entry = msgspec.msgpack.Decoder(Entry).decode


class Scorebook:
    def __init__(self, node: Node) -> None:
        self._store, self._writer = node.runtime.store, node.runtime.writer
        self.on_rank: list[Callable[[Commit, Trial, str], None]] = []
        """Each may add to a commit that changes this player's place."""
        self._rooms, self._voids = node.get(Rooms), node.get(Voids)
        self._allowance = Allowance("tries at trials' deals an hour", node.config.address_attempts)

    async def entries(self, trial: str, players: Sequence[str]) -> list[Entry | None]:
        records = await self._store.get([keys.entry(trial, player) for player in players])
        return [None if record is None else decode_entry(record.value) for record in records]

    async def solved(self, player: str) -> tuple[streaks.Solved, bytes | None]:
        """Their streak's record, and its version."""
        [found] = await self._store.get([keys.streak(player)])
        if found is None:
            return streaks.Solved(), None
        return msgspec.msgpack.decode(found.value, type=streaks.Solved), found.version

    async def start(self, trial: TrialLog, player: Player, index: int | None, address: str) -> str:
        """The room of the try that they are playing there, or of a new one. Raises Refusal."""
        while True:
            await trial.ask(None)
            t, entry, commit = await self._begin(trial, player.id)
            attempts.require_player(t, player.id)
            entry = entry or Entry(player.bot)
            deal = attempts.chosen_deal(t, entry, index)
            if deal.running is not None:
                if not await self.collect(trial, player.id, deal.running):
                    return deal.running
                continue
            entry = attempts.begun(t, player.id, entry, deal)
            race = entry.attempts[-1].race
            plain = self._rooms.opening(race, None, attempts.room_settings(t))
            opened = attempts.opening(t, entry, plain, trial.now())
            self._allowance.spend(address)
            commit.writes.append(Put(keys.entry(t.code, player.id), encode(entry)))
            commit.writes.append(Rank(keys.running(t.code), f"{player.id} {race}", lot(race) % 2**52))
            seated = Joined(opened.at, 0, player.id, player.bot, "")
            if await self._rooms.logs.create(race, opened, seated, along=commit):
                return race

    async def collect(self, trial: TrialLog, player: str, race: str) -> bool:
        """Count a try if its room is over, and say whether it is."""
        try:
            async with self._rooms.logs.open(race) as room:
                if not (await room.ask(None)).is_over:
                    return False
                await self.count(trial, player, race, room)
        except NoSuchLog:  # It never started, and has expired.
            await self.count(trial, player, race, None)
        return True

    async def count(self, trial: TrialLog, player: str, code: str, room: RaceLog | None) -> None:
        """Put a room that is over into its player's entry, unless it is there already."""
        while True:
            t, entry, commit = await self._begin(trial, player)
            running = (
                [each for each in entry.attempts if each.race == code and not each.ending] if entry else []
            )
            if entry is None or not running:
                return
            race = None if room is None else room.state
            if race is not None and not race.is_over:  # The store has lost its end since the caller looked.
                return
            commit.heads |= {} if room is None else room.guard
            entry = attempts.ended(entry, code, race)
            if await self._voids.of(code):  # It was voided after an end that the store has lost.
                entry = attempts.with_void(entry, code, voided=True)
            commit.writes.append(Put(keys.entry(t.code, player), encode(entry)))
            commit.writes.append(Unrank(keys.running(t.code), f"{player} {code}"))
            if race is not None and race.phase == "finished":
                self._add_ranks(commit, t, player, entry, running[0].index)
                await self._add_finish(commit, t, player, race)
                if player in t.disqualified:
                    _rule_on_wins(commit, t, player, [each for each in entry.attempts if each.race == code])
            if await self._writer.commit(commit):
                return
            await trial.ask(None)
            if room is not None:
                await room.ask(None)

    async def rank(self, trial: TrialLog, player: str, job: str | None = None) -> None:
        """After a disqualification, or its undoing. Its due `job` also rules on their wins, and so ends."""
        while True:
            await trial.ask(None)
            t, entry, commit = await self._begin(trial, player)
            if entry is not None:
                self._add_ranks(commit, t, player, entry, *t.indexes)
            if job is not None:
                _rule_on_wins(commit, t, player, entry.attempts if entry else ())
                commit.writes.append(Schedule(job, None))
            if await self._writer.commit(commit):
                return

    async def void(self, trial: TrialLog, room: RaceLog, *, voided: bool) -> None:
        player, code = attempts.player_of(room.state), room.state.code
        await self.count(trial, player, code, room)
        while True:
            await trial.ask(None)
            t, old, commit = await self._begin(trial, player)
            if old is None or (entry := attempts.with_void(old, code, voided=voided)) == old:
                return
            commit.writes.append(Put(keys.entry(t.code, player), encode(entry)))
            self._add_ranks(commit, t, player, entry, *t.indexes)
            if await self._writer.commit(commit):
                return

    def _add_ranks(self, commit: Commit, t: Trial, player: str, entry: Entry, *indexes: int) -> None:
        commit.writes += _ranks(t, player, entry, *indexes)
        for tell in self.on_rank:
            tell(commit, t, player)

    async def _begin(self, trial: TrialLog, player: str) -> tuple[Trial, Entry | None, Commit]:
        """The trial, an entry, and a commit that is guarded by both."""
        [found] = await self._store.get([key := keys.entry(trial.state.code, player)])
        commit = Commit(heads=trial.guard, versions={key: None if found is None else found.version})
        return trial.state, None if found is None else decode_entry(found.value), commit

    async def _add_finish(self, commit: Commit, t: Trial, player: str, race: Race) -> None:
        commit.writes.append(Rank(keys.sealed(t.code), race.code, race.ended_at or race.at))
        if t.stage == "closed":  # The store lost the first count of it.
            commit.writes.append(Schedule(f"{keys.UNSEAL_JOB}:{t.code}", 0))
        if not t.settings.blind:
            commit.writes.append(Put(keys.run(race.code), encode(attempts.run_of(race))))
        if t.day is not None and race.racers[0].won_at is not None and not is_too_fast(race, race.racers[0]):
            solved, commit.versions[keys.streak(player)] = await self.solved(player)
            commit.writes.append(Put(keys.streak(player), encode(streaks.after_win(solved, t.day.number))))


def _rule_on_wins(commit: Commit, t: Trial, player: str, tries: Sequence[Attempt]) -> None:
    """A disqualified player's wins are void, so they hold no record."""
    for attempt in tries:
        if attempt.ending is not None and attempt.ending.time_ms is not None:
            append(
                commit,
                Overruled(attempt.race, None if player in t.disqualified else {0: 1}),
                t.at - t.stepped,
            )


def _ranks(t: Trial, player: str, entry: Entry, *indexes: int) -> list[Write]:
    """Their place in the standings, and in those of these deals."""
    scores = {} if player in t.disqualified else dict(entries.scores(t, entry))
    wanted = {keys.standings(t.code, index): scores.get(index) for index in (None, *indexes)}
    return [
        Unrank(key, player) if score is None else Rank(key, player, score) for key, score in wanted.items()
    ]
