"""A tournament ends, with each game played once and counted as it was played, and its followers agree."""

from collections import Counter
from functools import reduce

from msgspec.structs import replace

from freecell_server.features.rooms.rules import events as race_ev
from freecell_server.features.tournaments.machine import MACHINE as TOURNAMENT_MACHINE
from freecell_server.features.tournaments.rules import events as ev
from freecell_server.features.tournaments.rules.views import describe
from freecell_server.steps import at_once
from tests.simulation.history import tournament_logs


def brackets_end(world, races):
    machine = TOURNAMENT_MACHINE
    for key, events in tournament_logs(world.store).items():
        tournament = reduce(machine.evolve, events[1:], machine.begin(events[0]))
        if tournament.phase == "cancelled" and not tournament.matches:
            continue  # Too few were left to start it.
        if tournament.is_signing_up and (tournament.series or tournament.settings.qualify_from):
            continue  # Nobody starts a schedule's events or a later stage, which have checkers of their own.
        if tournament.phase != "finished":
            yield f"{key} is still {tournament.phase}"
            continue
        if (decided := _decisions(events)) != Counter(list(tournament.matches)):
            yield f"the matches {list(tournament.matches)} were decided {dict(decided)} times"
        voided = {event.race for event in events if isinstance(event, ev.Overruled) and event.places is None}
        yield from _games(tournament, {code: race for code, race in races.items() if code not in voided})
        view = at_once(describe(tournament, {}))
        yield from _walkovers(tournament)
        yield from _table(tournament, view)
        for copy in world.followed:
            places = {each.entrant: each.place for each in copy.info.standings if each.place}
            if copy.phase != "finished" or places != tournament.places:
                yield f"a follower ends {copy.phase} with {places}, not {tournament.places}"
            elif _figures(copy.info) != _figures(view):
                yield f"a follower's patches add up to {_figures(copy.info)}, not {_figures(view)}"


def _figures(view):
    """All but the names, which are not in the log."""
    rows = [replace(each, name="", notice=None, reason=each.reason and "given") for each in view.standings]
    return rows, [replace(each, players=(), winner=None) for each in view.matches]


def _walkovers(tournament):
    """A reinstated player's walkovers are played after all, but for a Swiss's earlier rounds."""
    for match in tournament.matches.values():
        stands = tournament.settings.format == "swiss" and match.pairing.round < tournament.rounds_drawn
        if match.how == "walkover" and all(map(tournament.is_in, match.seated)) and not stands:
            yield f"{match.id} is a walkover, and none of its players is out"


def _table(tournament, view):
    if not tournament.is_league:
        return
    stayed = [each for each in view.standings if each.status == "in"]
    if len({each.entrant for each in stayed} | tournament.cheats) < 2 and any(
        each.place == 1 and each.status != "in" for each in view.standings
    ):
        yield "someone who left won a league that ran out of players"
    if any(each.annulled and each.points for each in view.standings):
        yield "a leaver whose matches count for nobody has points"
    # Whoever came to no game is placed last whatever their points, so only those who played are compared.
    came = {entrant for m in tournament.matches.values() for game in m.games for entrant in game.places or ()}
    points = [each.points for each in stayed if each.entrant in came - tournament.cheats]
    if points != sorted(points, reverse=True):
        yield f"the places are not in the order of the points {points}"


def _decisions(events):
    """How often each match was decided, since an organiser last voided or corrected it."""
    decided = Counter()
    for event in events:
        if isinstance(event, ev.Voided):
            for match in event.matches:
                del decided[match]
        elif isinstance(event, ev.MatchDecided):
            decided[event.match] = 1 if event.how == "organiser" else decided[event.match] + 1
    return decided


def _games(tournament, races):
    games = {game.race: game for match in tournament.matches.values() for game in match.games}
    for code, race in races.items():
        if code not in games and any(isinstance(each.event, race_ev.Started) for each in race.kept):
            yield f"{code} was played, and is no game of its tournament"
    for code, game in games.items():
        if game.places is None:
            continue  # A withdrawal settled its match first.
        if code not in races or not races[code].ends:
            yield f"{code} was counted, and never ended"
            continue
        race, end = races[code], races[code].ends[0].event
        players = [tournament.entrants[entrant].player for entrant in game.players]
        if players != [player for _, player in race.seats(race.kept)]:
            yield f"{code} was played by others than its match's players"
        played = end.places if isinstance(end, race_ev.Finished) else {}
        counted = {game.players.index(entrant): place for entrant, place in game.places.items()}
        movers = [seat for seat in played if race.actions(seat)]
        if any(counted.get(seat) != played[seat] for seat in movers):
            yield f"{code} ended as {played}, and was counted as {counted}"
