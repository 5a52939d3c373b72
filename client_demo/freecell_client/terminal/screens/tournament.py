"""A live tournament, which takes the player to each of their games and back."""

import asyncio
import time
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import tournament_link
from freecell_protocol.text import name_key
from freecell_protocol.tournaments import TournamentInfo

from ...sanitise import sanitise
from ...sdk.tournament import Tournament
from ..brackets import YOU, Brackets
from ..keys import Key
from ..palette import BAD, GOLD, MUTED
from ..text_layout import clip, sentence, wrap
from ..tournament_phrases import outlook, summary
from ..tournament_tables import audit_list, description_lines, standings_table
from ..widgets.canvas import Canvas
from ..widgets.connection import connection_light
from ..widgets.scroll import Scroll
from .page import Page

_AUTO_JOIN_SECONDS = 0.1
_RETRY_SECONDS = 2
_RESULT_SECONDS = 4
"""How long a player sees the result of their game before they are taken on."""


class TournamentPage(Page):
    """`notice` says why the player could not enter. It stays until they have.

    A group stage and its knockout share one page, and `tournament` is the one that is shown.
    """

    def __init__(self, tournament: Tournament, *, notice: str = "") -> None:
        super().__init__()
        self.tournament = tournament
        self._other_stage: Tournament | None = None
        self._has_chosen_stage = False
        self._notice = notice
        self._view = _first_view(tournament)
        self._drawn: tuple[TournamentInfo, int, str, list[Text]] | None = None
        self._scroll = Scroll(self._lines, mark=YOU)
        self._away = False
        self._taken_to: str | None = None
        self._result_until: float | None = None
        self._checked_in = False

    @property
    def link(self) -> str:
        return sanitise(tournament_link(self.session.share_url, self.tournament.code))

    @property
    def stages(self) -> list[Tournament]:
        return [self.tournament] if self._other_stage is None else [self.tournament, self._other_stage]

    @property
    def has_games_ahead(self) -> bool:
        return any(map(_is_still_in, self.stages))

    def body(self) -> ComposeResult:
        yield Canvas(self._outlook, classes="outlook")
        yield self._scroll

    def title_line(self) -> tuple[Text, Text]:
        info = self.tournament.info
        left = Text.assemble((clip(info.name, 28), "bold"), "  ", (summary(info), MUTED))
        return left, connection_light(self.tournament)

    def status(self) -> Text:
        if (failure := self.tournament.failure) is not None:
            return Text(sentence(str(failure)), f"bold {BAD}")
        if self.has_games_ahead:
            return Text("Stay on this screen: it takes you to each of your games.", MUTED)
        return Text(self.link, MUTED)

    def keys(self) -> list[Key]:
        following = self._views[(self._views.index(self._shown) + 1) % len(self._views)]
        keys = [*self._player_keys(), *self._organiser_keys()]
        keys.append(Key("tab", following, partial(self._turn_to, following)))
        if self._other_stage is not None:
            keys.append(
                Key(
                    "g", "knockout" if self.tournament.info.next_stage else "groups", self._choose_other_stage
                )
            )
        if any(match.races for match in self.tournament.info.matches):
            keys.append(Key("w", "watch", partial(self.ask, "Match or player to watch:", self._watch)))
        copy = Key("y", "", lambda: self.copy(self.link))
        return [*keys, *self._scroll.keys(), copy, Key("q", "leave", self._ask_to_leave)]

    def on_mount(self) -> None:
        self.set_interval(_AUTO_JOIN_SECONDS, self._auto_join)
        if other := self.tournament.info.next_stage or self.tournament.info.group_stage:
            self.run_worker(self._follow_other_stage(other))
        if self._notice and self.tournament.me is not None:
            self.tell(self._notice, bad=True)

    async def on_unmount(self) -> None:
        # Otherwise the app goes on following it, to call the player from other screens.
        if not self.has_games_ahead:
            for stage in self.stages:
                await stage.close()

    def return_to_game(self) -> None:
        """Take the player to their room, even if they have been there and left."""
        self._taken_to, self._has_chosen_stage = None, False

    @property
    def _is_invited(self) -> bool:
        player = self.session.client.player
        return player is not None and any(each.id == player.id for each in self.tournament.info.invited)

    def _player_keys(self) -> list[Key]:
        t, me = self.tournament, self.tournament.me
        if me is None or me.status == "absent":
            may = t.info.accepts_entries and (t.info.settings.open or me or self._is_invited)
            return (
                [Key("e", "enter", partial(self.attempt, t.enter))]
                if may and self.session.client.player
                else []
            )
        keys = []
        if me.race is not None:
            keys.append(Key("enter", "your game", partial(self._visit, me.race, seated=True)))
        if t.phase == "check_in" and not me.checked_in:
            keys.append(Key("c", "check in", partial(self.attempt, t.check_in)))
        if _is_still_in(t):
            question = "Withdraw for good?" if t.phase == "running" else "Withdraw?"
            keys.append(
                Key("x", "withdraw", partial(self.confirm, question, partial(self.attempt, t.withdraw)))
            )
        return keys

    def _organiser_keys(self) -> list[Key]:
        t = self.tournament
        if not t.is_organiser or t.is_over:
            return []
        if t.phase == "running":
            label, act = ("resume", t.resume) if t.info.paused else ("pause", t.pause)
            return [Key("p", label, partial(self.attempt, act))]
        start = Key("s", "start", partial(self.confirm, "Start now?", partial(self.attempt, t.start)))
        if t.phase == "check_in":
            return [start]
        return [Key("o", "open check-in", partial(self.attempt, t.open_check_in)), start]

    def _ask_to_leave(self) -> None:
        if self.has_games_ahead and self.tournament.phase == "running":
            self.confirm("Leave? You stay entered, but are not taken to your games.", self.dismiss)
        else:
            self.dismiss()

    # Drawing.

    @property
    def _views(self) -> list[str]:
        return ["matches", "table", "audit"] if self.tournament.info.matches else ["table", "audit"]

    @property
    def _shown(self) -> str:
        return self._view if self._view in self._views else "table"

    def _turn_to(self, view: str) -> None:
        self._view = view
        self._scroll.follow_mark()

    def _outlook(self, width: int, _: int) -> list[Text]:
        t = self.tournament
        first, *rest = outlook(t.info, t.me, t.now(), invited=self._is_invited)
        if t.me is not None:
            self._notice = ""
        refusal = wrap(Text(sanitise(self._notice), "bold"), width) if self._notice else []
        return [
            *refusal,
            Text(clip(first, width), f"bold {GOLD}"),
            *(row for line in rest for row in wrap(Text(line), width)),
        ]

    def _lines(self, width: int) -> list[Text]:
        """Drawn again only when something changes, since a large bracket is a thousand lines."""
        info, view = self.tournament.info, self._shown
        if self._drawn is None or self._drawn[0] is not info or self._drawn[1:3] != (width, view):
            me = None if (own := self.tournament.me) is None else own.entrant
            if view == "matches":
                lines = Brackets(info, width, me).lines()
            elif view == "table":
                table, about = standings_table(info, width, me), description_lines(info, width)
                gap = [Text()] if about else []
                lines = [*table, *gap, *about] if info.matches else [*about, *gap, *table]
            else:
                lines = audit_list(info, width)
            self._drawn = info, width, view, lines
        return self._drawn[3]

    # Between the groups and the knockout.

    async def _follow_other_stage(self, code: str) -> None:
        while self._other_stage is None:
            try:
                self._other_stage = await self.navigator.follow(code)
            except (Refusal, OSError) as error:
                if isinstance(error, Refusal) and error.code == ErrorCode.NOT_FOUND:
                    return
                await asyncio.sleep(_RETRY_SECONDS)

    def _choose_other_stage(self) -> None:
        self._has_chosen_stage = True
        self._show_other_stage()

    def _show_other_stage(self) -> None:
        assert self._other_stage is not None
        self.tournament, self._other_stage = self._other_stage, self.tournament
        self._notice, self._checked_in = "", False
        self._turn_to(_first_view(self.tournament))

    def _is_due_in_other_stage(self) -> bool:
        """Someone who has chosen what to look at is left there until they are needed."""
        other = self._other_stage
        if other is None or other.me is None or not _is_still_in(other) or _is_still_in(self.tournament):
            return False
        must_check_in = other.phase == "check_in" and not other.me.checked_in
        return not self._has_chosen_stage or must_check_in or other.me.race not in (None, self._taken_to)

    # To the rooms and back.

    def _auto_join(self) -> None:
        if self._is_due_in_other_stage():
            self._show_other_stage()
        t, me, page = self.tournament, self.tournament.me, self.navigator.last_page
        if me is not None and t.phase == "check_in" and not self._checked_in:
            self._checked_in = True  # Whoever has this screen open is here.
            self.attempt(t.check_in)
        due = None if me is None or me.race == self._taken_to else me.race
        if not self._away:
            if due is not None:
                self._visit(due, seated=True)
        elif page is not None and page.is_open:
            if page.room.code == self._taken_to and page.room.is_over:
                self._result_until = self._result_until or time.monotonic() + _RESULT_SECONDS
                if time.monotonic() >= self._result_until and (due or not page.is_in_use):
                    page.close()
            elif due is not None:
                page.close()

    def _visit(self, race: str, *, seated: bool) -> None:
        async def visit() -> None:
            try:
                await self.navigator.enter(race, seated=seated)
            except (Refusal, OSError) as error:
                self.complain(error)
                if seated:
                    await asyncio.sleep(_RETRY_SECONDS)
                    self._taken_to = None
            finally:
                self._away = False
                self._scroll.follow_mark()

        if not self._away:
            self._away, self._result_until = True, None
            self._taken_to = race if seated else self._taken_to
            self.withdraw_question()
            self.attempt(visit)

    def _watch(self, typed: str) -> None:
        """The latest game of that match, or of that player."""
        for match in sorted(self.tournament.info.matches, key=lambda each: (each.race is None, -each.number)):
            if match.races and name_key(typed) in map(name_key, (match.id, *match.players)):
                me = self.tournament.me
                self._visit(match.races[-1], seated=me is not None and me.race == match.races[-1])
                return
        raise ValueError("no game of that match or player has opened; a match is like W1-2")


def _is_still_in(t: Tournament) -> bool:
    return t.me is not None and t.me.status == "in" and not t.is_over


def _first_view(t: Tournament) -> str:
    return "table" if t.info.settings.format in ("swiss", "round-robin") else "matches"
