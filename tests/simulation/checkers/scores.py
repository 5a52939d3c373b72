"""The standings as docs/trials.md states them, summed from the rooms' logs without the trials' rules."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

import msgspec

from freecell_protocol.trials import Daily, TrialInfo
from freecell_server.features.results.entries import Overruled, Result
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.trials.rules import events as trial_ev
from freecell_server.features.trials.rules.entries import Entry
from freecell_server.store import Rank, Unrank
from tests.simulation.history import culprits, results_log, trial_histories


class _Try(NamedTuple):
    """One that finished."""

    race: str
    index: int
    opened_at: float
    """In true time. `ended_at` is by the trial's clock."""
    ended_at: int
    time_ms: int | None
    cards_home: int
    interrupted: bool
    is_struck: bool
    """It was won too fast, or is void."""

    @property
    def rank(self):
        if self.is_struck:
            return 1, 0
        return (1, -self.cards_home) if self.time_ms is None else (0, self.time_ms)


class _Player:
    def __init__(self, bot):
        self.bot = bot
        self.tries = []
        self.counted = defaultdict(list)
        """By deal, the tries that count: of a granted one and the one before it, only the better."""

    @property
    def ranked_deals(self):
        return [index for index, tries in self.counted.items() if not all(each.is_struck for each in tries)]

    def deal_rank(self, index, limit_ms):
        """Lower is ahead. For a solved deal it ends with the time."""
        unsolved, measure = min(each.rank for each in self.counted[index])
        return unsolved, measure if unsolved else measure + limit_ms * (len(self.counted[index]) - 1)

    def totals(self, limit_ms):
        ranks = (self.deal_rank(index, limit_ms) for index in self.counted)
        times = [time_ms for unsolved, time_ms in ranks if not unsolved]
        return len(times), sum(times)


def each_try_is_scored_once(world, races):
    recorded = Counter(each.race for each in results_log(world.store) if isinstance(each, Result))
    struck = {code for code, players in culprits(world.store).items() if players}
    struck |= {code for code, race in races.items() if race.too_fast(world.fastest_pace_ms)}
    for code, trial in trial_histories(world.store, races).items():
        if not trial.held(trial_ev.Created):
            continue
        players = {}
        yield from _count_tries(trial, players, struck)
        yield from _entries(world.store, code, players)
        yield from _rankings(world.store, trial, players)
        yield from _rulings(world.store, trial, players)
        if trial.held(trial_ev.Closed):
            yield from _counted_after_the_close(world.store, trial)
            yield from _pages(world, trial, players)
            for each in (each for player in players.values() for each in player.tries):
                if recorded[each.race] != 1:
                    yield f"{each.race} is in the results log {recorded[each.race]} times after the close"
        elif trial.created.day is None and not _was_cancelled(world.store, trial):
            yield f"{code} never closed"


def _was_cancelled(store, trial):
    """If the store lost that, a step of the clock may have left the close due after the run's end."""
    was_ever = any(isinstance(each.event, trial_ev.Cancelled) for each in trial.ever)
    return trial.held(trial_ev.Cancelled) or (was_ever and f"trial:{trial.created.code}" in store.due)


def _count_tries(trial, players, struck):
    """Fills `players` in, and yields a sentence for each try that should not have been."""
    created = trial.created
    closes_at = created.closes_at + 1000 * sum(each.seconds for each in trial.held(trial_ev.Extended))
    for code, race in ((code, race) for code, race in trial.tries.items() if race.kept):
        joined = next(each.event for each in race.kept if isinstance(each.event, ev.Joined))
        if not _may_play(trial, joined.player, race.kept[0].at):
            yield f"{code} was opened for someone who could not play then"
        if (this := _finished_try(trial, code, race, code in struck)) is None:
            continue
        if this.ended_at > closes_at:
            yield f"{code} went on for {this.ended_at - closes_at} ms after the close"
        player = players.setdefault(joined.player, _Player(joined.bot))
        earlier, counted = (
            [each for each in player.tries if each.index == this.index],
            player.counted[this.index],
        )
        if earlier and _is_granted(trial, earlier, this):
            counted[-1] = min(this, counted[-1], key=lambda each: each.rank)
        else:
            if len(counted) >= created.settings.tries or any(each.time_ms is not None for each in earlier):
                yield f"{code} was one try too many"
            counted.append(this)
        player.tries.append(this)


def _finished_try(trial, code, race, is_struck):
    events = {type(each.event): each.event for each in race.kept}
    if ev.Finished not in events:
        return None
    started_at = events[ev.Started].at
    return _Try(
        code,
        trial.created.deals.index(events[ev.Opened].deal) + 1,
        race.kept[0].at,
        events[ev.Finished].at,
        events[ev.Won].at - started_at if ev.Won in events else None,
        race.board(0).cards_home,
        ev.Interrupted in events and events[ev.Interrupted].ended > started_at,
        is_struck,
    )


def _may_play(trial, player, at):
    created = trial.created
    has_opened = created.opens_at <= created.at or trial.held(trial_ev.Opened, at=at)
    invitations = [each.invited for each in trial.held(trial_ev.Invited, at=at) if player in each.players]
    return (
        has_opened
        and not trial.held(trial_ev.WindowEnded, trial_ev.Cancelled, at=at)
        and (created.settings.open or invitations[-1:] == [True])
        and player not in _disqualified(trial.held(trial_ev.Disqualified, at=at))
    )


def _disqualified(rulings):
    return {
        player for player, is_out in {each.player: each.disqualified for each in rulings}.items() if is_out
    }


def _is_granted(trial, earlier, this):
    last = earlier[-1]
    is_spoilt = last.interrupted and all(each.time_ms is None for each in earlier)
    return any(each.race == last.race for each in trial.held(trial_ev.Granted, at=this.opened_at)) or (
        is_spoilt
        and any(last.ended_at <= each.at for each in trial.held(trial_ev.GrantedToAll, at=this.opened_at))
    )


def _entries(store, code, players):
    prefix = f"trial-entry:{code}:"
    entries = {
        key.removeprefix(prefix): msgspec.msgpack.decode(record.value, type=Entry)
        for key, record in store.records.items()
        if key.startswith(prefix)
    }
    for player in sorted({*entries, *players}):
        attempts = entries[player].attempts if player in entries else ()
        stored = [
            (each.race, each.ending and (each.ending.time_ms, each.ending.cards_home)) for each in attempts
        ]
        tries = players[player].tries if player in players else ()
        played = [(each.race, (each.time_ms, each.cards_home)) for each in tries]
        if stored != played:
            yield f"the entry of {player} has {stored}, and the rooms give {played}"


def _rulings(store, trial, players):
    out = _disqualified(trial.held(trial_ev.Disqualified))
    latest = {each.race: each.places for each in results_log(store) if isinstance(each, Overruled)}
    for player, each in players.items():
        for won in (one.race for one in each.tries if one.time_ms is not None):
            if (latest.get(won, {}) is None) != (player in out):
                yield f"{won} is ruled {latest.get(won, 'on by nobody')}, and the disqualified are {out}"


def _counted_after_the_close(store, trial):
    """The standings are final from the close, even if no reader happened to look in between."""
    code = trial.created.code
    closed_at = [each.at for each in trial.ever if isinstance(each.event, trial_ev.Closed)][-1]
    for batch in (batch for batch in store.journal if batch.at > closed_at):
        if any(isinstance(it, Rank | Unrank) and it.key == f"trial-running:{code}" for it in batch.writes):
            yield f"a try of {code} was counted at {batch.at:.3f}, after the close"


def _places(ranks):
    return {player: 1 + sum(other < own for other in ranks.values()) for player, own in ranks.items()}


def _expected_places(trial, players, out, index=None):
    limit_ms, ranks = trial.created.settings.time_limit * 1000, {}
    for player, each in players.items():
        if player not in out and index is None and each.ranked_deals:
            solved, time_ms = each.totals(limit_ms)
            ranks[player] = each.bot, -solved, time_ms
        elif player not in out and index in each.ranked_deals:
            ranks[player] = each.bot, each.deal_rank(index, limit_ms)
    return _places(ranks)


def _rankings(store, trial, players):
    out = _disqualified(trial.held(trial_ev.Disqualified))
    for index in None, *range(1, len(trial.created.deals) + 1):
        key = f"trial-standings:{trial.created.code}" + (f":{index}" if index else "")
        stored, expected = _places(store.rankings.get(key, {})), _expected_places(trial, players, out, index)
        if stored != expected:
            yield f"{key} places {stored}, and the rooms give {expected}"


def _pages(world, trial, players):
    """What readers were shown as final. Until the run has settled, a ruling may be on its way to the page."""
    code, limit_ms = trial.created.code, trial.created.settings.time_limit * 1000
    ruled = sorted(
        {each.event.player for each in trial.ever if isinstance(each.event, trial_ev.Disqualified)}
    )
    either_way = [set(some) for size in range(len(ruled) + 1) for some in combinations(ruled, size)]
    final = _disqualified(trial.held(trial_ev.Disqualified))
    # A close that the store went on to lose was final only at the time.
    lost = [each.lost_at for each in trial.ever if isinstance(each.event, trial_ev.Closed)][:-1]
    writes = (write for batch in world.store.journal for write in batch.writes)
    if any(
        isinstance(it, Rank) and it.key.startswith("voided-by:") and it.member in trial.tries for it in writes
    ):
        lost.append(world.settled_at)  # A void changes final standings, a try at a time.

    def table(out):
        return {
            player: (place, *players[player].totals(limit_ms), [each.race for each in players[player].tries])
            for player, place in _expected_places(trial, players, out).items()
        }

    for page in (page for page in world.pages if page.asked_at > max(lost, default=0)):
        if page.path == f"/api/trials/{code}":
            info = msgspec.json.decode(page.body, type=TrialInfo)
        elif page.path == "/api/daily":
            info = msgspec.json.decode(page.body, type=Daily).yesterday
        else:
            continue
        if info is not None and (info.trial, info.phase) == (code, "closed"):
            shown = {row.player: (row.place, row.solved, row.time_ms, row.races) for row in info.standings}
            if shown not in map(table, [final] if page.asked_at > world.settled_at else either_way):
                yield f"{page.person} was shown {shown} at {page.at:.3f}, and the rooms give {table(final)}"
