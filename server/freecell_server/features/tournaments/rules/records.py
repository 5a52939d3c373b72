"""Each entrant's record: their points, and the figures that break a league's ties.

From edition 2 these follow FIDE's tie-break regulations of March 2026 (Handbook C.07), cited by article.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from freecell_server.steps import Steps

from .judge import score
from .state import Match, Tournament


class Result(NamedTuple):
    """How one round of a league went for one player."""

    opponent: int | None
    """None for a bye."""
    points: float
    played: bool


_NOT_PAIRED = Result(None, 0, False)
"""A round before a late entry or after leaving, which FIDE calls a zero-point bye."""


@dataclass
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    rounds: dict[int, Result] = field(default_factory=dict)
    """By round, in a league."""
    game_difference: int = 0
    buchholz: float = 0
    sonneborn_berger: float = 0


def records(t: Tournament) -> Steps[dict[int, Record]]:
    table: dict[int, Record] = defaultdict(Record)
    is_league, by_games = t.is_league, counts_games(t)
    absent, leavers = (yield from _absences(t)) if is_league else set(), annulled(t)
    for match in t.matches.values():
        yield
        if match.placing is None or match.how is None or not leavers.isdisjoint(seated := match.seated):
            continue
        through, played = match.placing[: match.pairing.advance], _was_played(match)
        for player in seated:
            record = table[player]
            points = 0.5 if match.draw else float(player in through and (match.id, player) not in absent)
            record.points += points
            if match.how != "bye":
                record.wins += points == 1
                record.draws += match.draw
                record.losses += points == 0
            if is_league:
                opponent = next((other for other in seated if other != player), None)
                record.rounds[match.pairing.round] = Result(opponent, points, played)
            if by_games and not match.draw:
                record.game_difference += _margin(t, match) * (1 if points else -1)
    if t.settings.format == "swiss" and t.edition >= 2:
        yield from _add_swiss_tie_breaks(t, table)
    else:  # In a round robin a forfeit counts as any other match (15.2).
        for record in table.values():
            met = [each for each in record.rounds.values() if each.opponent is not None]
            _add_tie_breaks(record, [(each.points, table[each.opponent or 0].points) for each in met])
            yield
    return table


def counts_games(t: Tournament) -> bool:
    """Whether games break ties. With one game to a match they would only repeat the points."""
    return t.settings.format == "round-robin" and t.edition >= 2 and t.settings.best_of > 1


def annulled(t: Tournament) -> set[int]:
    """Those who left a round robin having played under half of it. Their matches count for nobody."""
    if t.settings.format != "round-robin" or t.edition < 2:
        return set()
    played = Counter(player for match in t.matches.values() if _was_played(match) for player in match.seated)
    fields = t.groups or [t.seeds]
    return {
        each for group in fields for each in group if not t.is_in(each) and 2 * played[each] < len(group) - 1
    }


def _was_played(match: Match) -> bool:
    """It is no forfeit once both have come to a game of it, or if an organiser vouches for its result."""
    if match.how not in ("no_show", "walkover"):
        return match.how not in (None, "bye")
    return any(game.begun if game.places is None else len(game.places) > 1 for game in match.games)


def _margin(t: Tournament, match: Match) -> int:
    """The winner's games less the loser's. One who did not win it by play gets all that they needed."""
    needed, wins = t.settings.best_of // 2 + 1, score(t, match).wins
    if not match.placing:
        return needed
    won, lost = (wins[player] for player in match.placing)
    return won - lost if match.how == "played" else needed - min(lost, needed - 1)


def _add_swiss_tie_breaks(t: Tournament, table: dict[int, Record]) -> Steps[None]:
    """An unplayed round counts as one against a dummy with the player's own points, up to a cap (16.4)."""
    pending = {(source.entrant, m.pairing.round) for m in t.undecided() for source in m.pairing.sources}
    drawn = range(1, t.rounds_drawn + 1)
    rounds = {
        each: [
            table[each].rounds.get(number, _NOT_PAIRED) for number in drawn if (each, number) not in pending
        ]
        for each in t.seeds
    }
    playing = {entrant for entrant, _ in pending}
    adjusted = {
        each: table[each].points + (0 if each in playing else _closing_byes(rounds[each]) / 2)
        for each in t.seeds
    }

    def strength(own: float, result: Result) -> float:
        if result.opponent is None:
            return min(own, (t.rounds or 0) / 2)
        return adjusted[result.opponent] if result.played else min(own, adjusted[result.opponent])

    for each in t.seeds:
        record = table[each]
        _add_tie_breaks(record, [(result.points, strength(record.points, result)) for result in rounds[each]])
        yield


def _closing_byes(rounds: list[Result]) -> int:
    """The zero-point byes after a player last turned up. Their opponents count each as a draw (16.3.2)."""
    byes = 0
    for result in reversed(rounds):
        if result.played or result.points:
            break
        byes += result.opponent is None
    return byes


def _add_tie_breaks(record: Record, opposition: list[tuple[float, float]]) -> None:
    """`opposition` has, for each round, the points taken and the opponent's worth."""
    record.buchholz = sum(worth for _, worth in opposition)
    record.sonneborn_berger = sum(points * worth for points, worth in opposition)


def _absences(t: Tournament) -> Steps[set[tuple[str, int]]]:
    """The byes and walkovers that score nothing, because their player was away.

    That is so if they were a no-show in their match before it or, having had none, in the one after.
    """
    away: dict[int, bool] = {}
    untested: dict[int, list[str]] = defaultdict(list)
    absences = set()
    for match in (match for match in t.matches.values() if match.placing is not None):
        for player in match.seated:
            if match.how in ("bye", "walkover"):
                untested[player].append(match.id)
            else:
                away[player] = match.how == "no_show" and player != match.winner
            if player in away:
                absences |= {(free, player) for free in untested.pop(player, ()) if away[player]}
        yield
    return absences
