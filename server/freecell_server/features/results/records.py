"""Folding a result into histories, best times and rivalries, and taking it out again."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

import msgspec
from msgspec.structs import replace

from freecell_protocol.rooms import Racer
from freecell_server.features.players.stored import player_key

from .batch import Batch
from .entries import LogEntry, Outcome, Overruled, Result, Voided, outcome_key
from .folds import Fold

_WINS_KEPT = 3
"""For one player and deal, so that a voided win leaves the next best. Their earliest is kept as well."""
_LARGEST_WITH_RIVALS = 16
"""The pairs of a race grow with the square of its racers."""
_LARGEST_IN_EDITION_1 = 64


class Win(msgspec.Struct, frozen=True, order=True, array_like=True):
    time_ms: int
    moves: int
    ended_at: int
    race: str
    seat: int
    deal: int


class Meetings(msgspec.Struct, frozen=True, array_like=True):
    """Between two players, as the one with the lower id would tell it."""

    ahead: int = 0
    behind: int = 0
    level: int = 0

    def told_by(self, player: str, rival: str) -> tuple[int, int]:
        """Their wins and their losses."""
        return (self.ahead, self.behind) if player < rival else (self.behind, self.ahead)


def history_key(player: str) -> str:
    return f"history:{player}"


def voided_key(player: str) -> str:
    """The races that have left their history."""
    return f"voided:{player}"


def deal_key(deal: int) -> str:
    return f"best:{deal}"


def wins_key(deal: int, player: str) -> str:
    return f"best:{deal}:{player}"


def fastest_key(player: str) -> str:
    return f"fastest:{player}"


def rivals_key(player: str) -> str:
    return f"rivals:{player}"


def meetings_key(player: str, rival: str) -> str:
    return f"met:{min(player, rival)}:{max(player, rival)}"


def rival_pairs(outcome: Outcome) -> Iterator[tuple[Racer, Racer]]:
    """The pairs whose rivalry the race counts for, each with the lower id first."""
    if outcome.result is not None and outcome.result.edition == 1:
        racers = outcome.racers if len(outcome.result.standings) <= _LARGEST_IN_EDITION_1 else []
    else:
        racers = outcome.contenders if len(outcome.contenders) <= _LARGEST_WITH_RIVALS else []
    return combinations(sorted(racers, key=lambda racer: racer.player), 2)


def _counted_keys(result: Result) -> Iterator[str]:
    yield from (wins_key(result.deal, racer.player) for racer in result.standings if _is_record(racer))
    yield from (meetings_key(one.player, other.player) for one, other in rival_pairs(Outcome(result)))


class RecordsFold(Fold):
    """It also keeps each race's Outcome, which later folds may read."""

    name = "records"

    def keys_read(self, result: Result) -> Iterable[str]:
        return (outcome_key(result.race), *map(player_key, result.players), *_counted_keys(result))

    def keys_written(self, result: Result) -> Iterator[str]:
        yield from (outcome_key(result.race), *_counted_keys(result), deal_key(result.deal))
        for player in result.players:
            yield from (history_key(player), voided_key(player), fastest_key(player), rivals_key(player))

    async def apply(self, batch: Batch, position: int, entry: LogEntry) -> None:
        old = await batch.get(outcome_key(entry.race), Outcome) or Outcome()
        match entry:
            case Result():
                new = replace(old, result=entry, position=position)
            case Overruled():
                new = replace(old, overruled=entry)
            case Voided():
                new = replace(old, culprits=entry.culprits)
        batch.put(outcome_key(entry.race), new, packed=True)
        erased, _ = await batch.unwelcome(new.result.players if new.result else ())
        await _count(batch, old, erased, -1)
        await _count(batch, new, erased, 1)


async def _count(batch: Batch, outcome: Outcome, erased: Collection[str], sign: int) -> None:
    """Add a race with a `sign` of 1, or with -1 take out one that was added."""
    if (result := outcome.result) is None:
        return
    for player in sorted({*result.players} - {racer.player for racer in outcome.racers}):
        batch.rank(voided_key(player), result.race, result.ended_at if sign > 0 else None)
    for racer in (racer for racer in outcome.racers if racer.player not in erased):
        batch.rank(history_key(racer.player), result.race, result.ended_at if sign > 0 else None)
        if (win := win_of(result, racer)) is not None:
            wins = set(await batch.get(wins_key(win.deal, racer.player), list[Win]) or ())
            _keep_wins(batch, win.deal, racer.player, wins | {win} if sign > 0 else wins - {win})
    for one, other in rival_pairs(outcome):
        if one.player in erased or other.player in erased:
            continue
        key, gap = meetings_key(one.player, other.player), (other.place or 0) - (one.place or 0)
        met = await batch.get(key, Meetings) or Meetings()
        met = Meetings(
            met.ahead + sign * (gap > 0), met.behind + sign * (gap < 0), met.level + sign * (gap == 0)
        )
        batch.put(key, met)
        times = met.ahead + met.behind + met.level
        batch.rank(rivals_key(one.player), other.player, times or None)
        batch.rank(rivals_key(other.player), one.player, times or None)


def win_of(result: Result, racer: Racer) -> Win | None:
    """The racer's run, if it may enter the records. An interrupted race's times cannot be vouched for."""
    if racer.time_ms is None or not _is_record(racer) or result.interrupted:
        return None
    return Win(racer.time_ms, racer.moves, result.ended_at, result.race, racer.seat, result.deal)


async def forget_some(batch: Batch, player: str, most: int) -> bool:
    """Take a player out of the records, `most` races and rivals at a time. Gives whether more are left."""
    races = [ranked.member for ranked in await batch.store.ranking(history_key(player), limit=most)]
    for race, outcome in zip(races, await batch.get_all([*map(outcome_key, races)], Outcome), strict=True):
        batch.rank(history_key(player), race, None)
        if outcome is not None and outcome.result is not None:
            _keep_wins(batch, outcome.result.deal, player, ())
    rivals = [ranked.member for ranked in await batch.store.ranking(rivals_key(player), limit=most)]
    for rival in rivals:
        batch.delete(meetings_key(player, rival))
        batch.rank(rivals_key(player), rival, None)
        batch.rank(rivals_key(rival), player, None)
    return most in (len(races), len(rivals))


def _is_record(racer: Racer) -> bool:
    return racer.time_ms is not None and not (racer.bot or racer.is_scripted or racer.hints or racer.too_fast)


def _keep_wins(batch: Batch, deal: int, player: str, wins: Collection[Win]) -> None:
    kept = sorted({*sorted(wins)[:_WINS_KEPT], *sorted(wins, key=lambda win: win.ended_at)[:1]})
    if kept:
        batch.put(wins_key(deal, player), kept)
    else:
        batch.delete(wins_key(deal, player))
    score = kept[0].time_ms + min(kept[0].moves, 99_999) / 100_000 if kept else None
    batch.rank(deal_key(deal), player, score)
    batch.rank(fastest_key(player), str(deal), score)
