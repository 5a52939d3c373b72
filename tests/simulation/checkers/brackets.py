"""A tournament ends, with each of its games played once and counted as it was played."""

from collections import Counter
from functools import reduce

from freecell_server.race import events as race_ev
from freecell_server.services.tournament_machine import TournamentMachine
from freecell_server.tournament import events as ev
from tests.simulation.history import tournament_logs


def brackets_end(world, races):
    machine = TournamentMachine()
    for key, events in tournament_logs(world.store).items():
        tournament = reduce(machine.evolve, events[1:], machine.begin(events[0]))
        if tournament.phase == "cancelled" and not tournament.matches:
            continue  # Too few were left to start it.
        if tournament.phase != "finished":
            yield f"{key} is still {tournament.phase}"
            continue
        if (decided := _decisions(events)) != Counter(list(tournament.matches)):
            yield f"the matches {list(tournament.matches)} were decided {dict(decided)} times"
        voided = {event.race for event in events if isinstance(event, ev.Overruled) and event.places is None}
        yield from _games(tournament, {code: race for code, race in races.items() if code not in voided})
        for copy in world.followed:
            places = {each.entrant: each.place for each in copy.info.standings if each.place}
            if copy.phase != "finished" or places != tournament.places:
                yield f"a follower ends {copy.phase} with {places}, not {tournament.places}"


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
