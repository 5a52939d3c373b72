"""After a race: where each game was lost, and a line that would have won it, move by move."""

import asyncio
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult

from freecell_protocol.analysis import LosingMove, PlayerAnalysis, RaceAnalysis
from freecell_protocol.engine import Game, format_move
from freecell_protocol.reports import Replay

from ...sdk.room import Room
from ...wording import outcome
from ..analysis_phrases import finding, split_time
from ..keys import Key
from ..palette import BAD, GOLD, HEADING, HINTED_CARD, MUTED
from ..phrases import count, named
from ..text_layout import clip, wrap
from ..widgets.board import BoardView, Scene
from ..widgets.board_layout import Spot
from ..widgets.canvas import Canvas
from .page import Page

_PAUSE_SECONDS = 1


class _Step(NamedTuple):
    """A position on the winning line, and the move from it as it is typed."""

    scene: Scene
    word: str


class ReviewPage(Page):
    """It opens on `seat`, of a room that is finished."""

    def __init__(self, room: Room, seat: int) -> None:
        super().__init__()
        self._room, self._seat = room, seat
        self._replay: Replay | None = None
        self._analysis: RaceAnalysis | None = None
        self._steps: list[_Step] = []
        self._step = 0

    def body(self) -> ComposeResult:
        yield BoardView(self._scene)
        yield Canvas(self._account, classes="side")

    def title_line(self) -> tuple[Text, Text]:
        about = f"  {clip(self._room.code, 12)}  #{self._room.info.deal}"
        return Text.assemble(("Review", "bold"), (about, MUTED)), Text()

    def status(self) -> Text:
        if not self._steps:
            return Text("" if self._analysis is None else "This is the final board.", MUTED)
        if self._step == 0:
            return Text("Just before the losing move, marked ◂. Press → for a line that wins.", GOLD)
        if word := self._steps[self._step].word:
            return Text(f"Winning line, move {self._step} of {len(self._steps) - 2}: {word}", HINTED_CARD)
        return Text("Every card is home.", HINTED_CARD)

    def keys(self) -> list[Key]:
        keys = []
        if len(self._steps) > 1:
            keys += [
                Key("left", "back", partial(self._go, -1)),
                Key("right", "next move", partial(self._go, 1)),
                Key("home", "", partial(self._go, -len(self._steps))),
                Key("end", "", partial(self._go, len(self._steps))),
            ]
        if len(self._room.racers) > 1:
            keys += [
                Key("up", "", partial(self._turn, -1)),
                Key("down", "next racer", partial(self._turn, 1)),
            ]
        return [*keys, Key("q", "results", self.dismiss), Key("escape", "", self.dismiss)]

    def on_mount(self) -> None:
        self.attempt(self._read)

    async def _read(self) -> None:
        client, code = self.session.client, self._room.code
        self._replay = await client.replay(code)
        while True:
            shown = self._losing_move
            self._analysis = await client.analysis(code, wait=False)
            if self._losing_move != shown:
                self._lay_out()
            if self._analysis.complete:
                return
            await asyncio.sleep(_PAUSE_SECONDS)

    @property
    def _player(self) -> PlayerAnalysis | None:
        players = [] if self._analysis is None else self._analysis.players
        return next((each for each in players if each.seat == self._seat), None)

    @property
    def _losing_move(self) -> LosingMove | None:
        return None if self._player is None else self._player.losing_move

    def _go(self, by: int) -> None:
        self._step = max(0, min(len(self._steps) - 1, self._step + by))

    def _turn(self, by: int) -> None:
        seats = [racer.seat for racer in self._room.standings]
        self._seat = seats[(seats.index(self._seat) + by) % len(seats)]
        self._lay_out()

    def _lay_out(self) -> None:
        self._steps, self._step, lost, info = [], 0, self._losing_move, self._room.info
        if lost is None or self._replay is None or info.deal is None:
            return
        game = Game.new(info.deal, info.settings.rules)
        [run] = (each for each in self._replay.runs if each.seat == self._seat)
        for each in run.actions[: lost.n - 1]:
            game = game.play(each.action)
        self._steps.append(_Step(Scene(game.board, held=Spot(lost.move.source, lost.move.cards)), ""))
        for move in lost.winning_line:
            self._steps.append(_Step(Scene(game.board, hint=move), format_move(move, game.board)))
            game = game.play(move)
        if lost.winning_line:
            self._steps.append(_Step(Scene(game.board), ""))

    def _scene(self) -> Scene:
        return self._steps[self._step].scene if self._steps else Scene(self._room.boards.get(self._seat))

    def _account(self, width: int, height: int) -> list[Text]:
        racer, player = self._room.racers[self._seat], self._player
        lines = [
            Text(named(racer, width), f"bold {GOLD}"),
            Text(f"{outcome(racer)}, {count(racer.moves, 'move')}"),
        ]
        if self._analysis is None or player is None:
            return [*lines, Text(), Text("Waiting for the solver…", MUTED)]
        lines += [Text(f"{each.cards} home  {split_time(each):>5}", MUTED) for each in player.splits]
        lines.append(Text())
        for n, words in enumerate(finding(player, complete=self._analysis.complete)):
            lines += wrap(Text(words, f"bold {BAD}" if n == 0 and player.losing_move else ""), width)
        if len(self._steps) > 1:
            lines += [Text(), Text("IN ITS PLACE, THIS WINS", HEADING)]
            lines += self._winning_line(width, height - len(lines))
        return lines

    def _winning_line(self, width: int, height: int) -> list[Text]:
        """As much of it as fits, with the move that is shown in sight."""
        rows, current = [Text()], 0
        for n, step in enumerate(self._steps[1:-1], 1):
            if rows[-1].cell_len + len(step.word) > width:
                rows.append(Text())
            rows[-1].append(step.word, f"bold reverse {HINTED_CARD}" if n == self._step else "").append(" ")
            current = len(rows) - 1 if n <= self._step else current
        first = max(0, min(current - height // 2, len(rows) - height))
        return rows[first : first + height]
