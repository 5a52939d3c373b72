"""A race driven by hand, with no store, socket or real clock."""

import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.engine import Game
from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import Settings
from freecell_server.features.rooms.machine import MACHINE as RACE_MACHINE
from freecell_server.features.rooms.rules import commands as cmd
from freecell_server.features.rooms.rules import exports
from freecell_server.features.rooms.rules.events import EDITION, Opened
from freecell_server.runtime.machine import Draft
from tests.support.racing import solution

MACHINE = RACE_MACHINE
IDLE_MS = 3_600_000


def until_home(cards):
    """The opening of deal 1's solution, up to the move that first has this many home."""
    game, moves = Game.new(1), []
    while game.board.cards_home < cards:
        moves.append(solution()[len(moves)])
        game = game.play(moves[-1])
    return moves


class Table:
    """Players' ids are their names, and `host` hosts without a seat unless they are among the players."""

    def __init__(self, *players, host="host", action_limit=5000, fixture=None, edition=EDITION, **settings):
        self.now = 1_000_000
        chosen = Settings(**settings)
        deal = chosen.deal or 1
        self.events = [
            Opened(
                self.now, "ROOM", host, chosen, deal, None, action_limit, IDLE_MS, fixture, edition=edition
            )
        ]
        self.race = MACHINE.begin(self.events[0])
        for player in players:
            self.ask(cmd.Join(player))

    def ask(self, command=None):
        draft = Draft(MACHINE, self.race, MACHINE.due_at(self.race), self.now)
        try:
            return command is not None and draft.ask(command)
        finally:
            self.race = draft.state
            self.events += draft.events

    def refused(self, command):
        with pytest.raises(Refusal) as refusal:
            self.ask(command)
        return refusal.value.code

    def wait(self, ms):
        self.now += ms
        self.ask()

    def start(self):
        self.ask(cmd.Asked(self.race.host, msg.Start()))
        self.wait(self.race.settings.countdown * 1000)
        return self

    def act(self, player, action):
        entrant = self.race.racer_of(player)
        return cmd.Act(entrant.seat, entrant.claim, entrant.moves + 1, action)

    def play(self, player, actions):
        for action in actions:
            self.ask(self.act(player, action))

    def seat(self, player):
        return self.race.racer_of(player).seat

    @property
    def standings(self):
        return [(each.place, each.player, each.status) for each in exports.standings(self.race, {})]
