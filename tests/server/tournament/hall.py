"""A tournament driven by hand: its rooms are only reports, and there is no store, socket or real clock."""

import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.tournaments import TournamentSettings
from freecell_server.features.tournaments.machine import MACHINE as TOURNAMENT_MACHINE
from freecell_server.features.tournaments.rules import commands as cmd
from freecell_server.features.tournaments.rules import progress, swiss
from freecell_server.features.tournaments.rules.amend import amend
from freecell_server.features.tournaments.rules.effects import effects
from freecell_server.features.tournaments.rules.events import EDITION, Created
from freecell_server.features.tournaments.rules.views import describe
from freecell_server.runtime.machine import Draft
from freecell_server.steps import at_once

MACHINE = TOURNAMENT_MACHINE
ORGANISER = Player("organiser", "Organiser")


def player(number):
    return Player(f"p{number}", f"P{number}")


class Hall:
    """Entrant n is the player Pn, and the seed n + 1."""

    def __init__(self, count, format="single", *, start=True, edition=EDITION, **settings):  # noqa: A002
        self.now = 1_000_000
        chosen = TournamentSettings(format=format, **settings)
        size = chosen.size or 256
        self.events = [
            Created(self.now, "CUP", ORGANISER.id, chosen, size, "seed", "claim", None, 5000, edition=edition)
        ]
        self.t = MACHINE.begin(self.events[0])
        self.due_at = MACHINE.due_at(self.t)
        for number in range(count):
            self.ask(msg.Enter(), by=player(number))
        if start:
            self.ask(msg.Start())

    def command(self, command):
        draft = Draft(MACHINE, self.t, self.due_at, self.now)
        try:
            changed = command is not None and draft.ask(command)
        finally:
            self.t, self.due_at = draft.state, draft.due_at
            self.events += draft.events
        if progress.awaits_pairing(self.t):
            self.pair_next_round()
        return changed

    def pair_next_round(self):
        self.command(cmd.PairRound(self.t.seq, swiss.pair(progress.swiss_field(self.t))))

    def ask(self, request, by=ORGANISER):
        return self.command(cmd.Asked(by, request))

    def refused(self, request, by=ORGANISER):
        with pytest.raises(Refusal) as refusal:
            self.ask(request, by)
        return refusal.value.code

    def wait(self, ms):
        self.now += ms
        self.command(None)

    @property
    def live(self):
        return {match.id: game for match, game in self.t.live_games()}

    def report(self, match, places, *, started=True, times=()):
        """`places` and `times` are by entrant. `places` leaves out the no-shows."""
        game = self.t.matches[match].live_game
        seats = {game.players.index(entrant): place for entrant, place in places.items()}
        times = {game.players.index(entrant): times[entrant] for entrant in times}
        assert self.command(cmd.Report(game.race, started, seats, times=times))

    def win(self, match, *order):
        """These entrants finish first, in this order, and the others follow by seed."""
        players = dict.fromkeys([*order, *sorted(self.t.matches[match].live_game.players)])
        self.report(match, {entrant: place for place, entrant in enumerate(players, 1)})

    def only(self, match, *present):
        self.report(match, dict.fromkeys(present, 1), started=False)

    def play_out(self, random=None):
        """The better seed wins everything, or with `random` a coin decides."""
        while not self.t.is_over:
            assert self.live, "it hangs"
            for match, game in self.live.items():
                self.win(match, *(random.sample(game.players, len(game.players)) if random else ()))
        return self

    def preview(self, match, *order, draw=False):
        return amend(self.t, msg.Amend(match, order or None, draw), self.now).voids

    def amend(self, match, *order, draw=False):
        voids = self.preview(match, *order, draw=draw)
        self.ask(msg.Amend(match, order or None, draw, tuple(voids)))
        return voids

    def effects(self, request):
        return at_once(effects(self.t, amend(self.t, request, self.now), self.names))

    def reinstate(self, entrant):
        voids = amend(self.t, msg.Reinstate(entrant), self.now).voids
        self.ask(msg.Reinstate(entrant, tuple(voids)))
        return voids

    def edit(self, **changes):
        return self.command(cmd.Edit(ORGANISER, changes, 256, 64))

    def withdraw(self, *entrants):
        for each in entrants:
            self.ask(msg.Withdraw(), by=player(each))

    @property
    def names(self):
        names = {each.player: each.player.upper() for each in self.t.entrants.values() if each.player}
        return names | {ORGANISER.id: ORGANISER.name}

    @property
    def view(self):
        return at_once(describe(self.t, self.names))

    def match(self, match_id):
        return next(match for match in self.view.matches if match.id == match_id)

    def standing(self, entrant):
        return next(standing for standing in self.view.standings if standing.entrant == entrant)

    @property
    def places(self):
        return [(standing.place, standing.entrant) for standing in self.view.standings]

    @property
    def played(self):
        return [match for match in self.view.matches if match.races]


class LargeSwiss(Hall):
    """256 long names, paired by the circle method, which is quicker than the real thing."""

    def __init__(self):
        super().__init__(0, "swiss", rounds=20, start=False)
        self.ask(msg.AddEntrants(tuple("\u9e6a" * 29 + f"{n:03}" for n in range(256))))
        self.ask(msg.Start())

    def pair_next_round(self):
        turn = self.t.rounds_drawn
        self.command(cmd.PairRound(self.t.seq, [(n, 128 + (n + turn) % 128) for n in range(128)]))

    def play_round(self, random, after_each=lambda: None):
        for match, game in self.live.items():
            self.win(match, random.choice(game.players))
            after_each()
