"""Every way in which a race starts, ends or is left, with what follows. docs/results.md shows these rows."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import RATED_DELAY, Ghost
from freecell_protocol.trials import TrialSettings
from freecell_server.features.rooms.absences import Absences, noting_absent
from freecell_server.features.rooms.rules import bots
from freecell_server.features.rooms.rules import commands as cmd
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.trials.rules import attempts
from freecell_server.features.trials.rules.creating import created
from freecell_server.features.trials.rules.entries import Entry
from freecell_server.features.trials.rules.state import begin
from tests.server.race.table import IDLE_MS, MACHINE, Table, until_home
from tests.support.racing import solution

MINUTE = 60_000
NO_SHOW_MS = 3 * MINUTE

HOSTED = ("casual", "rated")
ARRANGED = ("quick", "tournament")
UNBOOKED = ("casual", "rated", "quick")
EVERY = (*HOSTED, *ARRANGED)
TRIAL = ("trial",)


class Room(Table):
    """A room of one kind. Each step gives the room back, so that a row's steps read as a sentence."""

    def __init__(self, kind, players):
        self.was_refused = False
        self.seats = tuple(ev.Reserved(player, None, False) for player in players)
        rated = {} if kind == "casual" else {"spectator_delay": RATED_DELAY}
        if kind == "tournament":
            fixture = ev.Fixture("CUP", "Cup", "W1-1", "Final", len(players) == 2, NO_SHOW_MS, self.seats)
            super().__init__(host=None, fixture=fixture, **rated)
            self.ask(cmd.Steer(1, self.now + NO_SHOW_MS, self.seats))
        elif kind == "quick":
            super().__init__(host=None, **rated)
            self.race = MACHINE.begin(replace(self.events[0], roll_call_at=self.now + 20_000))
            for seat, player in enumerate(players):
                self.race = MACHINE.evolve(self.race, ev.Joined(self.now, seat, player, False, ""))
        elif kind == "trial":
            super().__init__(host=None, size=1, min_racers=1)
            t = begin(created("CUP", "host", TrialSettings(window=3600), "seed", self.now, 0))
            entry = attempts.begun(t, "A", Entry(False), attempts.own_deal(t, Entry(False), 1))
            self.race = MACHINE.begin(replace(attempts.opening(t, entry, self.events[0], self.now), deal=1))
            self.race = MACHINE.evolve(self.race, ev.Joined(self.now, 0, "A", False, ""))
        else:
            super().__init__(*players, **rated)

    def asks(self, by, request):
        return self.do(cmd.Asked(by, request))

    def do(self, command):
        try:
            self.ask(command)
        except Refusal:
            self.was_refused = True
        return self

    def after(self, ms):
        self.wait(ms)
        return self

    def ready(self, players=None):
        for player in players or [racer.player for racer in self.race.racers.values()]:
            self.ask(cmd.Asked(player, msg.Ready()))
        return self

    def count_down(self):
        return self.after(self.race.settings.countdown * 1000)

    def run(self, connected=(0, 1, 2)):
        return self.ready().count_down().do(cmd.Arrive(connected)).after(1000)

    def home(self, player, cards):
        self.play(player, until_home(cards))
        return self.after(1000)

    def finish(self, player):
        self.play(player, solution())
        return self.after(1000)

    def move_and_undo(self, player):
        self.play(player, [solution()[0], "undo"])
        return self

    def hosted_by(self, player):
        return self.do(cmd.ReplaceHost("host", frozenset({player})))

    def give_up(self, player):
        return self.asks(player, msg.Forfeit()).after(1000)

    def to_the_limit(self):
        return self.after(self.race.settings.time_limit * 1000)

    def away(self, player, ms):
        absences = Absences(host_grace_ms=MINUTE)
        online = frozenset({"host", *(racer.player for racer in self.race.racers.values())} - {player})
        for wait in 0, ms:
            self.wait(wait)
            for command in list(absences.note(self.race, online, self.now)):
                self.ask(command)
        return self

    def without(self, player, command):
        online = frozenset(racer.player for racer in self.race.racers.values()) - {player}
        return self.do(noting_absent(self.race, online, command))

    def drop(self, seat, *, withdrawn):
        seats = tuple(None if each == seat else reserved for each, reserved in enumerate(self.seats))
        left = frozenset({seat} if withdrawn else ())
        return self.do(cmd.Steer(2, self.race.no_show_at, seats, len(seats) == 2, left))

    def closing_in(self, ms):
        self.race = replace(self.race, closes_at=self.now + ms)
        return self

    def with_fastest_pace(self, ms):
        self.race = replace(self.race, fastest_pace_ms=ms)
        return self

    def unsealed(self):
        return self.do(cmd.Unseal())

    def outage(self):
        return self.after(MINUTE).do(cmd.Interrupt(self.now - 9000, self.now))

    def with_bot(self):
        return self.do(cmd.SeatBot("host", "easy", bots.script(solution(), "easy", Random(1))))

    def with_program(self):
        return self.do(cmd.Join("P", bot=True))

    def with_caster(self, player):
        self.race = replace(self.race, caster=player)
        return self

    def with_ghost(self, cards):
        script = tuple((10 * MINUTE, move) for move in until_home(cards))
        run = ev.Recording(Ghost("OLD", 0), None, "Ghost", 0, script, cards)
        self.race = MACHINE.evolve(self.race, ev.GhostSeated(self.now, self.race.next_seat, run))
        return self


class Row(NamedTuple):
    kinds: tuple[str, ...]
    players: str
    happens: str
    steps: Callable[[Room], object]
    result: str
    ratings: str = "none"
    """Where the room is rated. Everyone is a newcomer."""


A_BEATS_B, B_BEATS_A = "A +105, B -105", "B +105, A -105"

# fmt: off
TABLE = {
    "open": [
        Row(EVERY, "AB", "A and B get ready", lambda r: r.ready(), "counting down: A, B"),
        Row(EVERY, "AB", "Only A gets ready", lambda r: r.ready("A"), "open: A, B"),
        Row(HOSTED, "A", "A is ready and alone, and `min_racers` is 2", lambda r: r.ready(), "open: A"),
        Row(HOSTED, "AB", "The host starts, though B is not ready",
            lambda r: r.ready("A").asks("host", msg.Start()), "counting down: A, B"),
        Row(ARRANGED, "ABC", "C is not ready by the deadline",
            lambda r: r.ready("AB").after(r.race.no_show_at - r.now), "counting down: A, B"),
        Row(ARRANGED, "AB", "B is not ready by the deadline",
            lambda r: r.ready("A").after(NO_SHOW_MS), "cancelled (`no_show`)"),
        Row(UNBOOKED, "AB", "B leaves", lambda r: r.asks("B", msg.Leave()), "open: A"),
        Row(("quick",), "AB", "A is ready, and B leaves",
            lambda r: r.ready("A").asks("B", msg.Leave()), "cancelled (`no_show`)"),
        Row(("tournament",), "AB", "B tries to leave, in place of withdrawing",
            lambda r: r.asks("B", msg.Leave()), "refused; open: A, B"),
        Row(EVERY, "AB", "B tries to forfeit", lambda r: r.give_up("B"), "refused; open: A, B"),
        Row(HOSTED, "AB", "B is not ready, and is away for 10 seconds. B can join again.",
            lambda r: r.away("B", 10_000), "open: A"),
        Row(("rated",), "AB", "B is ready, and is away for a minute. B can join again.",
            lambda r: r.ready("B").away("B", MINUTE), "open: A"),
        Row(("casual",), "AB", "B is ready, and is away for a minute",
            lambda r: r.ready("B").away("B", MINUTE), "open: A, B"),
        Row(("rated",), "AB", "A is ready but not connected, and B gets ready. A is no longer ready.",
            lambda r: r.ready("A").without("A", cmd.Asked("B", msg.Ready())), "open: A, B"),
        Row(("casual",), "AB", "A is ready but not connected, and B gets ready",
            lambda r: r.ready("A").without("A", cmd.Asked("B", msg.Ready())), "counting down: A, B"),
        Row(("rated",), "ABC", "A is ready and not connected while B gets ready, but is back when C does",
            lambda r: r.ready("A").without("A", cmd.Asked("B", msg.Ready())).ready("C"),
            "counting down: A, B, C"),
        Row(("rated",), "ABC", "A and B are ready, and A is not connected. C leaves.",
            lambda r: r.ready("AB").without("A", cmd.Asked("C", msg.Leave())), "open: A, B"),
        Row(("rated",), "AB", "A and B get ready beside a program, which leaves. Neither is ready now.",
            lambda r: r.with_program().ready("AB").asks("P", msg.Leave()), "open: A, B"),
        Row(("rated",), "AB", "The same, but the program loses its seat by being away",
            lambda r: r.with_program().ready("AB").away("P", 10_000), "open: A, B"),
        Row(("rated",), "ABC", "The same, but it is C, who holds the caster key, that leaves",
            lambda r: r.with_caster("C").ready("AB").asks("C", msg.Leave()), "open: A, B"),
        Row(("casual",), "AB", "A and B get ready beside a program, which leaves",
            lambda r: r.with_program().ready("AB").asks("P", msg.Leave()), "counting down: A, B"),
        Row(HOSTED, "AB", "The host removes B, who tries to join again",
            lambda r: r.asks("host", msg.Remove(1)).do(cmd.Join("B")), "refused; open: A"),
        Row(("tournament",), "ABC", "C withdraws, or an organiser drops C",
            lambda r: r.drop(2, withdrawn=True), "open: A, B"),
        Row(("tournament",), "AB", "B withdraws, or an organiser drops B",
            lambda r: r.drop(1, withdrawn=True), "cancelled (`host`)"),
        Row(HOSTED, "AB", "The host cancels", lambda r: r.asks("host", msg.Cancel()), "cancelled (`host`)"),
        Row(HOSTED, "A", "A and the host leave",
            lambda r: r.asks("A", msg.Leave()).asks("host", msg.Leave()), "cancelled (`empty`)"),
        Row(HOSTED, "AB", "Nothing happens for `--idle-room-seconds`",
            lambda r: r.after(IDLE_MS), "cancelled (`abandoned`)"),
    ],
    "countdown": [
        Row(EVERY, "AB", "It runs out", lambda r: r.ready().count_down(), "running: A, B"),
        Row(HOSTED, "AB", "B leaves, and `min_racers` is 2",
            lambda r: r.ready().asks("B", msg.Leave()).count_down(), "open: A"),
        Row(HOSTED, "AB", "The host removes B, and `min_racers` is 2",
            lambda r: r.ready().asks("host", msg.Remove(1)).count_down(), "open: A"),
        Row(HOSTED, "ABC", "C leaves, and `min_racers` is 2",
            lambda r: r.ready().asks("C", msg.Leave()).count_down(), "running: A, B"),
        Row(("rated",), "AB", "The host removes the only bot. Nobody is ready now.",
            lambda r: r.with_bot().ready("AB").asks("host", msg.Remove(2)).count_down(), "open: A, B"),
        Row(("casual",), "AB", "The host removes the only bot",
            lambda r: r.with_bot().ready("AB").asks("host", msg.Remove(2)).count_down(), "running: A, B"),
        Row(ARRANGED, "AB", "B tries to leave",
            lambda r: r.ready().asks("B", msg.Leave()), "refused; counting down: A, B"),
        Row(EVERY, "AB", "B tries to forfeit, or to stop being ready",
            lambda r: r.ready().give_up("B").asks("B", msg.Ready(ready=False)),
            "refused; counting down: A, B"),
        Row(EVERY, "AB", "B's connection drops",
            lambda r: r.ready().away("B", 0).count_down(), "running: A, B"),
        Row(("tournament",), "ABC", "C withdraws, or an organiser drops C",
            lambda r: r.ready().drop(2, withdrawn=True).count_down(), "running: A, B"),
        Row(("tournament",), "AB", "B withdraws, or an organiser drops B",
            lambda r: r.ready().drop(1, withdrawn=True), "cancelled (`host`)"),
        Row(HOSTED, "AB", "The host cancels",
            lambda r: r.ready().asks("host", msg.Cancel()), "cancelled (`host`)"),
    ],
    "leaving": [
        Row(UNBOOKED, "AB", "A forfeits", lambda r: r.run().give_up("A"), "running, and B has won"),
        Row(UNBOOKED, "AB", "A leaves, which is a forfeit",
            lambda r: r.run().asks("A", msg.Leave()), "running, and B has won"),
        Row(UNBOOKED, "AB", "A forfeits with 12 cards home. B, with none, ends the race.",
            lambda r: r.run().home("A", 12).give_up("A").give_up("B"),
            "`all_done`: 1 B, 2 A forfeited", B_BEATS_A),
        Row(UNBOOKED, "AB", "A forfeits with 12 cards home. B walks away.",
            lambda r: r.run().home("A", 12).give_up("A").to_the_limit(),
            "`time_limit`: 1 B, 2 A forfeited", B_BEATS_A),
        Row(("tournament",), "AB", "A forfeits or leaves",
            lambda r: r.run().home("A", 12).give_up("A"), "`all_done`: 1 B, 2 A forfeited", B_BEATS_A),
        Row(EVERY, "ABC", "A forfeits with 12 cards home, then B with none. C ends the race.",
            lambda r: r.run().home("A", 12).give_up("A").give_up("B").give_up("C"),
            "`all_done`: 1 C, 2 B forfeited, 3 A forfeited", "C +115, B +29, A -143"),
        Row(UNBOOKED, "AB", "A finishes, and B forfeits",
            lambda r: r.run().finish("A").give_up("B"), "`all_done`: 1 A finished, 2 B forfeited", A_BEATS_B),
        Row(EVERY, "AB", "B has 12 cards home and A has 1. B's connection drops for good.",
            lambda r: r.run().home("A", 1).home("B", 12).away("B", MINUTE).to_the_limit(),
            "`time_limit`: 1 B, 2 A", B_BEATS_A),
        Row(("tournament",), "AB", "B was ready, but does not connect within the no-show time",
            lambda r: r.run(connected=(0,)).after(NO_SHOW_MS), "`all_done`: 1 A, 2 B forfeited", A_BEATS_B),
        Row(("tournament",), "AB", "B is connected, and thinks for ten minutes without a move",
            lambda r: r.run().after(10 * MINUTE), "running: A, B"),
        Row(("tournament",), "AB", "B withdraws",
            lambda r: r.run().drop(1, withdrawn=True), "`all_done`: 1 A, 2 B forfeited", A_BEATS_B),
        Row(HOSTED, "A", "A is ahead of a bot, and stops",
            lambda r: r.with_bot().run().home("A", 26).give_up("A"), "`all_done`: 1 A, 2 Easy bot"),
        Row(HOSTED, "A", "A is behind a bot, and gives up",
            lambda r: r.with_bot().run().after(4 * MINUTE).give_up("A"),
            "`all_done`: 1 Easy bot, 2 A forfeited"),
        Row(("casual",), "A", "A stops on 26 cards, against a ghost whose run ends on 2",
            lambda r: r.with_ghost(2).run().home("A", 26).give_up("A"), "`all_done`: 1 A, 2 Ghost"),
        Row(("casual",), "A", "A leads on 12 cards and gives up, against a ghost whose run ends on 26",
            lambda r: r.with_ghost(26).run().home("A", 12).give_up("A"),
            "`all_done`: 1 Ghost, 2 A forfeited"),
    ],
    "trials": [
        Row(TRIAL, "A", "A gets ready", lambda r: r.ready(), "counting down: A"),
        Row(TRIAL, "A", "A is not ready within a minute. The try is not used up.",
            lambda r: r.after(MINUTE), "cancelled (`no_show`)"),
        Row(TRIAL, "A", "B tries to join", lambda r: r.do(cmd.Join("B")), "refused; open: A"),
        Row(TRIAL, "A", "The trial closes in the countdown",
            lambda r: r.ready().closing_in(1000).count_down(), "cancelled (`closed`)"),
        Row(TRIAL, "A", "A gives up", lambda r: r.run().give_up("A").unsealed(), "`all_done`: 1 A forfeited"),
        Row(TRIAL, "A", "A walks away", lambda r: r.run().to_the_limit().unsealed(), "`time_limit`: 1 A"),
        Row(TRIAL, "A", "The trial closes while A is playing",
            lambda r: r.run().closing_in(MINUTE).after(MINUTE).unsealed(), "`closed`: 1 A"),
        Row(TRIAL, "A", "The same, but an organiser has put the close off",
            lambda r: r.run().closing_in(MINUTE).do(cmd.MoveClose(2, r.now + 2 * MINUTE)).after(MINUTE),
            "running: A"),
        Row(TRIAL, "A", "An organiser cancels the trial",
            lambda r: r.run().do(cmd.Steer(2)), "cancelled (`host`)"),
    ],
    "hosts": [
        Row(("casual",), "AB", "The host disqualifies B, who is still racing. A ends the race.",
            lambda r: r.run().home("B", 12).asks("host", msg.Disqualify(1)).give_up("A"),
            "`all_done`: 1 A, 2 B disqualified"),
        Row(("casual",), "AB", "The host cancels",
            lambda r: r.run().asks("host", msg.Cancel()), "cancelled (`host`)"),
        Row(("rated",), "AB", "The host tries to disqualify B",
            lambda r: r.run().asks("host", msg.Disqualify(1)), "refused; running: A, B"),
        Row(("rated",), "AB", "The host tries to cancel",
            lambda r: r.run().asks("host", msg.Cancel()), "refused; running: A, B"),
        Row(UNBOOKED, "AB", "A moderator cancels", lambda r: r.run().do(cmd.CallOff()),
            "cancelled (`moderator`)"),
        Row(HOSTED, "AB", "A finishes. The host tries to disqualify A, and to cancel. B forfeits.",
            lambda r: r.run().finish("A").asks("host", msg.Disqualify(0))
                .asks("host", msg.Cancel()).give_up("B"),
            "refused; `all_done`: 1 A finished, 2 B forfeited", A_BEATS_B),
        Row(HOSTED, "AB", "A forfeits. The host tries to disqualify B, and to cancel.",
            lambda r: r.run().give_up("A").asks("host", msg.Disqualify(1)).asks("host", msg.Cancel()),
            "refused; running, and B has won"),
        Row(HOSTED, "AB", "The host leaves", lambda r: r.run().asks("host", msg.Leave()), "running: A, B"),
        Row(HOSTED, "AB", "The host started without B being ready. A finishes, and B never moves.",
            lambda r: r.ready("A").start().finish("A").to_the_limit(), "`grace`: 1 A finished, 2 B"),
        Row(HOSTED, "AB", "The same, but B plays",
            lambda r: r.ready("A").start().home("B", 1).finish("A").to_the_limit(),
            "`grace`: 1 A finished, 2 B", A_BEATS_B),
        Row(HOSTED, "AB", "The same, but B moves, undoes it and forfeits",
            lambda r: r.ready("A").start().move_and_undo("B").give_up("B").finish("A"),
            "`all_done`: 1 A finished, 2 B forfeited", A_BEATS_B),
        Row(HOSTED, "AB", "B has become the host, starts without getting ready, and never moves",
            lambda r: r.hosted_by("B").ready("A").start().home("A", 1).to_the_limit(),
            "`time_limit`: 1 A, 2 B", A_BEATS_B),
        Row(HOSTED, "AB", "B gets ready beside a bot. The host removes it and starts. B never moves.",
            lambda r: r.with_bot().ready("B").asks("host", msg.Remove(2)).start().home("A", 1).to_the_limit(),
            "`time_limit`: 1 A, 2 B"),
        Row(HOSTED, "AB", "B is ready, but is not connected when the host starts, and never moves",
            lambda r: r.ready("B").without("B", cmd.Asked("host", msg.Start()))
                .count_down().home("A", 1).to_the_limit(),
            "`time_limit`: 1 A, 2 B"),
        Row(("tournament",), "AB", "An organiser drops B",
            lambda r: r.run().home("B", 12).drop(1, withdrawn=False),
            "`all_done`: 1 A, 2 B disqualified", A_BEATS_B),
        Row(("tournament",), "AB", "An organiser calls the game off",
            lambda r: r.run().do(cmd.Steer(2)), "cancelled (`host`)"),
    ],
    "ending": [
        Row(UNBOOKED, "AB", "A finishes, then B", lambda r: r.run().finish("A").finish("B"),
            "`all_done`: 1 A finished, 2 B finished", A_BEATS_B),
        Row(UNBOOKED, "AB", "A finishes, and B does not within `grace`",
            lambda r: r.run().finish("A").after(3 * MINUTE), "`grace`: 1 A finished, 2 B", A_BEATS_B),
        Row(("tournament",), "AB", "A finishes",
            lambda r: r.run().finish("A"), "`all_done`: 1 A finished, 2 B", A_BEATS_B),
        Row(EVERY, "AB", "Time runs out with A on 1 card and B on 12",
            lambda r: r.run().home("A", 1).home("B", 12).to_the_limit(), "`time_limit`: 1 B, 2 A", B_BEATS_A),
        Row(EVERY, "AB", "Time runs out with both on 12 cards. B got there first.",
            lambda r: r.run().home("B", 12).home("A", 12).to_the_limit(),
            "`time_limit`: 1 B, 2 A", B_BEATS_A),
        Row(EVERY, "AB", "Time runs out with no card home",
            lambda r: r.run().to_the_limit(), "`time_limit`: 1 A, 1 B", "A +0, B +0"),
        Row(("rated", "quick"), "AB", "A finishes at under 150 ms a move, and B forfeits",
            lambda r: r.with_fastest_pace(150).run().finish("A").give_up("B"),
            "`all_done`: 1 A finished, 2 B forfeited"),
        Row(EVERY, "AB", "The server is out for a while. Then time runs out with A ahead.",
            lambda r: r.run().outage().home("A", 1).to_the_limit(),
            "`time_limit`: 1 A, 2 B"),
        Row(EVERY, "AB", "Time runs out with A ahead. Then A tries to forfeit and to leave.",
            lambda r: r.run().home("A", 1).to_the_limit().give_up("A").asks("A", msg.Leave()),
            "refused; `time_limit`: 1 A, 2 B", A_BEATS_B),
    ],
}
# fmt: on
