"""Before the start: the link, who is here, the rules, and the countdown."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from freecell_protocol.links import room_caster_link
from freecell_protocol.rooms import Racer, Strength

from ...sanitise import sanitise
from ...sdk.room import Room
from .. import phrases
from ..keys import Key
from ..large_digits import large
from ..palette import GOLD, GOOD, HEADING, MUTED
from ..text_layout import centre, clip, spread, wrap
from ..tournament_phrases import time_left
from ..widgets.canvas import Canvas
from ..widgets.chat import Chat
from ..widgets.rows import Rows
from ..widgets.standings import racer_name
from .stage import Stage, StagePage

_BOTS: dict[str, Strength] = {"1": "easy", "2": "medium", "3": "hard", "4": "expert"}


class Waiting(Stage):
    def __init__(self, page: StagePage, room: Room) -> None:
        super().__init__(page, room)
        self._choosing_bot = False
        self._seats = Rows(
            lambda: list(room.racers.values()),
            self._seat,
            lambda racer: racer.seat,
            heading=self._seats_heading,
            empty=lambda: "Nobody has sat down yet.",
            pinned=lambda racer: racer.seat == room.seat,
        )

    def compose(self) -> ComposeResult:
        yield Canvas(self._banner, classes="banner")
        with Horizontal(classes="halves"):
            yield self._seats
            with Vertical(classes="aside"):
                yield Canvas(self._rules, classes="rules")
                if not self.room.info.sealed:
                    yield Chat(self.room)

    def title(self) -> Text:
        host, fixture = self.room.info.host, self.room.info.fixture
        if fixture is not None:
            return Text(clip(fixture.name, 40), MUTED)
        if (trial := phrases.trial_of(self.room.info)) is not None and trial.name != trial.title:
            return Text(clip(trial.name, 40), MUTED)
        if self.room.info.quick:
            return Text("quick race", MUTED)
        return Text("" if host is None else f"hosted by {clip(host.name, 32)}", MUTED)

    def status(self) -> Text:
        room, settings = self.room, self.room.info.settings
        if self._choosing_bot:
            return Text("How strong a bot?", f"bold {GOLD}")
        if room.phase == "countdown":
            return Text("Type a move as from and to, like 3a or 52, or use the mouse.", MUTED)
        if invited := self._invited():
            return Text(invited, GOLD)
        missing = min(settings.min_racers, settings.size) - len(room.racers)
        if room.me is not None and not room.me.ready:
            return Text("Press r when you are ready.", GOLD)
        if (fixture := room.info.fixture) is not None and fixture.no_show_at is None:
            return Text("Waiting for the tournament to go on.", MUTED)
        if fixture is not None and room.me is not None:
            away = phrases.duration(fixture.arrive_within)
            return Text(f"Stay here: to be away for the first {away} of the game is a no-show.", MUTED)
        if settings.start == "host":
            return Text("Press s to start." if room.is_host else "Waiting for the host to start.", MUTED)
        if missing > 0 and not self._is_arranged:
            return Text(f"Waiting for {phrases.count(missing, 'more racer')}.", MUTED)
        unready = sum(not racer.ready for racer in room.racers.values())
        return Text(f"Waiting for {phrases.count(unready, 'racer')} to be ready.", MUTED)

    def keys(self) -> list[Key]:
        room, page = self.room, self.page
        if self._choosing_bot:
            bots = [Key(name, bot, partial(self._add_bot, bot)) for name, bot in _BOTS.items()]
            return [*bots, Key("escape", "cancel", partial(self._choose_bot, False))]
        keys = self._seats.keys()
        if room.phase != "open":
            return keys
        has_room = len(room.racers) < room.info.settings.size and not self._is_arranged
        if (me := room.me) is not None:
            toggle = partial(page.attempt, partial(room.ready, not me.ready))
            keys += [Key("r", "not ready" if me.ready else "ready", toggle), Key("space", "", toggle)]
        elif page.has_name and (has_room or page.holds_seat):
            keys.append(Key("j", "join", page.take_seat))
        if has_room and (me is not None or room.is_host):
            keys.append(Key("i", "invite", page.invite))
        if room.is_host:
            keys.append(Key("s", "start", partial(page.attempt, room.start)))
            if has_room:
                keys.append(Key("b", "bot", partial(self._choose_bot, True)))
            if (racer := self._seats.chosen) is not None and racer.seat != room.seat:
                remove = partial(page.attempt, partial(room.remove, racer.seat))
                keys.append(
                    Key("x", "remove", partial(page.confirm, f"Remove {phrases.named(racer, 40)}?", remove))
                )
        if link := self._caster_link:
            keys.append(Key("c", "", partial(page.copy, link)))
        return [*keys, Key("y", "copy link", lambda: page.copy(page.link))]

    def typed(self, key: str) -> bool:
        if key not in (*_BOTS, "escape"):
            self._choosing_bot = False
        return False

    @property
    def _is_arranged(self) -> bool:
        """A tournament, a trial or the quick-race queue chose the racers."""
        info = self.room.info
        return info.quick or info.fixture is not None or info.parent is not None

    @property
    def _caster_link(self) -> str | None:
        created, site = self.page.created, self.page.session.share_url
        if created is None or created.caster_key is None:
            return None
        return sanitise(room_caster_link(site, self.room.code, created.caster_key))

    def _invited(self) -> str:
        """What became of the player's latest invitation to this room, until someone else has come."""
        inbox = self.page.session.inbox
        sent = [] if inbox is None else [each for each in inbox.sent if each.code == self.room.code]
        if not sent or len(self.room.racers) > 1:
            return ""
        latest = max(sent, key=lambda each: each.expires_at)
        state = {"pending": "is invited", "declined": "declined"}.get(latest.state, "accepted")
        return f"{clip(latest.name, 32)} {state}."

    def _choose_bot(self, choosing: bool) -> None:
        self._choosing_bot = choosing

    def _add_bot(self, strength: Strength) -> None:
        self._choosing_bot = False
        self.page.attempt(partial(self.room.add_bot, strength))

    def _banner(self, width: int, height: int) -> list[Text]:
        room = self.room
        if room.phase == "countdown":
            seconds = max(1, -((room.now() - (room.info.starts_at or 0)) // 1000))
            lines = [Text(f"Starting in {seconds}"), *(Text(row, GOLD) for row in large(seconds))]
        elif (fixture := room.info.fixture) is not None:
            deadline = "On hold: the game does not begin, and nobody is a no-show."
            if fixture.no_show_at is not None:
                deadline = (
                    f"Whoever is not ready in {time_left(fixture.no_show_at, room.now())} is a no-show."
                )
            lines = [Text(sanitise(f"{fixture.title} ({fixture.match})"), f"bold {GOLD}"), Text(deadline)]
        elif (trial := phrases.trial_of(room.info)) is not None:
            lines = [Text(clip(trial.title, width), f"bold {GOLD}"), Text("It starts when you are ready.")]
        elif room.info.quick:
            lines = [Text("Rivals found", f"bold {GOLD}"), Text("It starts as soon as they are here.")]
        else:
            lines = [
                Text("Share this link. It works in a browser and with freecell-race play."),
                Text(self.page.link, f"bold {GOLD}"),
            ]
            if link := self._caster_link:
                lines.append(Text("The caster link shows every board live. It is only here: c copies it."))
                lines += wrap(Text(link, GOLD), width)
        if room.info.score and len(lines) < height:
            lines.append(Text(clip(phrases.score(room.info), width), "bold"))
        margin = [Text()] if len(lines) < height else []
        return margin + [centre(line, width) for line in lines]

    def _seats_heading(self, width: int) -> Text:
        room = self.room
        watching = f"{room.spectators} watching" if room.spectators else ""
        seats = Text(f"RACERS {len(room.racers)}/{room.info.settings.size}", HEADING)
        return spread(seats, Text(watching, MUTED), width)

    def _seat(self, racer: Racer, width: int) -> Text:
        state = Text("  ✓ ready", GOOD) if racer.ready else Text("not ready", MUTED)
        return Text.assemble(racer_name(self.room, racer, width - 10), " ", state)

    def _rules(self, *_: int) -> list[Text]:
        info = self.room.info
        if phrases.trial_of(info) is not None:
            return [Text("RULES", HEADING), *map(Text, phrases.try_rules(info.settings))]
        rated = Text(phrases.rated(info.unrated), MUTED if info.unrated else f"bold {GOOD}")
        return [Text("RULES", HEADING), rated, *map(Text, phrases.rules(info.settings))]
