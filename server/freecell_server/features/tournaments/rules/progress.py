"""What happens without anyone asking: check-in and the start at their times, and the bracket filling up."""

from collections.abc import Iterator

from freecell_protocol.draw import lot
from freecell_server.steps import at_once

from . import brackets, groups, swiss
from . import events as ev
from .judge import Decision, NextGame, judge
from .records import records
from .standings import final_places, ranked
from .state import Tournament

_ABANDONED_MS = 30 * 24 * 3600 * 1000
_FINAL_ABANDONED_MS = 400 * 24 * 3600 * 1000
"""A later stage may have a whole season to wait."""


def due_at(t: Tournament) -> int | None:
    if t.is_over:
        return None
    if t.phase == "running":
        return t.at if next(next_steps(t), None) else t.at + _ABANDONED_MS
    if t.starts_at is None:
        return t.at + (_ABANDONED_MS if t.settings.qualify_from is None else _FINAL_ABANDONED_MS)
    return max(t.at, t.starts_at - (t.settings.check_in * 1000 if _opens_check_in(t) else 0))


def due_events(t: Tournament) -> list[ev.Event]:
    at = due_at(t) or t.at
    if t.phase == "running":
        return list(next_steps(t)) or [ev.Cancelled(at)]
    if t.starts_at is None:
        return [ev.Cancelled(at)]
    if _opens_check_in(t):
        return [ev.CheckInOpened(at)]
    # With too few to play, the start falls to an organiser.
    return start(t, at) if len(starters(t)) >= 2 and not t.awaits_qualifiers else [ev.Rescheduled(at, None)]


def after_outage(t: Tournament, began: int, ended: int) -> list[ev.Event]:
    """Put off a set start by as much of the check-in as nobody could use. Rooms mind their own deadlines."""
    if not t.is_signing_up or t.starts_at is None or began >= t.starts_at:
        return []
    lost = ended - max(began, t.starts_at - t.settings.check_in * 1000)
    return [ev.Rescheduled(ended, t.starts_at + lost)] if lost > 0 else []


def after_step(t: Tournament, now: int, stepped: int) -> list[ev.Event]:
    """A set start is a time of day, so it follows the store's clock. Play keeps the clock that it has."""
    if not t.is_signing_up:
        return []
    later = now + stepped - t.stepped
    return [ev.ClockSet(later, stepped), *(after_outage(t, now, later) if later > now else ())]


def _opens_check_in(t: Tournament) -> bool:
    return t.phase == "registration" and t.settings.check_in > 0


def seed_order(t: Tournament) -> list[int]:
    """Best first, unless a random seeding is still to be drawn."""
    if t.settings.seeding != "rating" or t.reseeded or not t.is_signing_up:
        return list(t.seeds)
    ratings = {each: t.entrants[each].rating for each in t.seeds}
    return sorted(t.seeds, key=lambda each: (ratings[each] is None, -(ratings[each] or 0)))


def starters(t: Tournament) -> list[int]:
    """Who would play if it started now, in seed order."""
    seeds = [each for each in seed_order(t) if t.phase == "registration" or t.entrants[each].checked_in]
    if t.settings.seeding == "random" and not t.reseeded:
        seeds.sort(key=lambda entrant: lot(t.seed, "seeding", entrant))
    return seeds


def start(t: Tournament, at: int) -> list[ev.Event]:
    seeds, settings = starters(t), t.settings
    events: list[ev.Event] = [ev.Dropped(at, each, "absent") for each in sorted({*t.seeds} - {*seeds})]
    drawn = groups.draw(seeds, settings.groups) if settings.groups else ()
    events.append(ev.Began(at, tuple(seeds), drawn))
    match settings.format:
        case "swiss":
            return [*events, ev.RoundsSet(at, swiss.default_rounds(len(seeds), settings.rounds))]
        case "single":
            pairings = brackets.single_elimination(seeds, third_place=settings.third_place)
        case "double":
            pairings = brackets.double_elimination(seeds)
        case "round-robin":
            pairings = groups.pairings(drawn) if drawn else brackets.round_robin(seeds)
        case "heats":
            pairings = brackets.heats(seeds, settings.heat_size, settings.advance)
    return [*events, ev.Drawn(at, tuple(pairings))]


def next_steps(t: Tournament) -> Iterator[ev.Event]:
    """Everything that can happen at once. These do not depend on each other, and may allow more."""
    undecided = t.undecided()
    # Nobody is in two matches at once, and a round robin's are played in their order.
    busy: set[int | None] = {player for match in undecided if match.players for player in match.seated}
    for match in undecided:
        if match.players is not None:
            match judge(t, match):
                case Decision() as decision:
                    yield ev.MatchDecided(t.at, match.id, *decision)
                case NextGame(seated) if not t.paused:
                    yield ev.GameBooked(t.at, match.id, t.race_id(match), seated)
        elif all(map(t.is_known, match.pairing.sources)):
            players = tuple(map(t.occupant, match.pairing.sources))
            if busy.isdisjoint(players):
                yield ev.MatchFilled(t.at, match.id, players)
            busy.update(players)
            busy.discard(None)
    if not undecided and t.rounds_drawn >= (t.rounds or 0):
        yield ev.Finished(t.at, final_places(t))


def awaits_pairing(t: Tournament) -> bool:
    """Whether a Swiss round is over and the next is not drawn."""
    return (
        t.phase == "running"
        and not t.paused
        and t.rounds_drawn < (t.rounds or 0)
        and all(match.placing is not None for match in t.matches.newest_first())
    )


def swiss_field(t: Tournament) -> swiss.Field:
    table = at_once(records(t))
    met = {
        frozenset(swiss.BYE if each is None else each for each in m.players or ()) for m in t.matches.values()
    }
    players = [entrant for entrant in ranked(t, table) if t.is_in(entrant)]
    points = {entrant: table[entrant].points for entrant in players}
    return swiss.Field(players, points, met, (t.rounds or 0) - t.rounds_drawn - 1)


def swiss_round(t: Tournament, pairs: list[swiss.Pair], at: int) -> ev.Event:
    """The next round, or with no pairs an early end."""
    if not pairs:
        return ev.RoundsSet(at, t.rounds_drawn)
    groups = [[ev.Source(None if player == swiss.BYE else player) for player in pair] for pair in pairs]
    number = t.rounds_drawn + 1
    return ev.Drawn(at, tuple(brackets.draw_round("league", number, f"Round {number}", groups)))
