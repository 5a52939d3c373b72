"""Your own board, while you race."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from freecell_protocol.engine import (
    Action,
    Board,
    IllegalMove,
    Move,
    NotationError,
    can_complete,
    capacity,
    format_move,
    is_stuck,
    legal_moves,
)
from freecell_protocol.engine.notation import PLACES
from freecell_protocol.engine.rules import place_name

from ...sdk.room import Room
from ..hand import COUNTS, Hand
from ..keys import Key
from ..palette import BAD, GOLD, GOOD, HINTED_CARD, MUTED
from ..phrases import count, named, trial_of
from ..widgets.board import BoardView, Scene
from ..widgets.board_layout import Spot
from ..widgets.chat import Chat
from ..widgets.pace import PaceBars
from ..widgets.standings import Standings
from .stage import Stage, StagePage

_RIGHT_BUTTON = 3


class Racing(Stage):
    def __init__(self, page: StagePage, room: Room) -> None:
        super().__init__(page, room)
        self._hand = Hand()
        self._seen: Board = room.game.board
        self._hint: Move | None = None
        self._peeking = False
        self._grabbed: Spot | None = None
        """Where the mouse button went down, while it is down on held cards."""
        self._second_click = False
        self._put_back: Spot | None = None
        self._standings = Standings(room)
        self._is_try = trial_of(room.info) is not None

    def compose(self) -> ComposeResult:
        yield BoardView(self._scene, pressed=self._pressed, released=self._released, doubled=self._doubled)
        with Vertical(classes="side"):
            yield from [PaceBars(self.room)] if self._is_try else [self._standings, Chat(self.room)]

    def title(self) -> Text:
        game, me = self.room.game, self.room.me
        moves = count((me.moves if me else 0) + self.room.pending, "move")
        return self.deal_and_clock().append(
            f"  {moves}  can move {capacity(game.board, game.rules.supermove)}"
        )

    def status(self) -> Text:
        game, hand = self.room.game, self._hand
        self._catch_up()
        if self._peeking and (rival := self._standings.chosen) is not None:
            return Text(f"This is {named(rival, 32)}'s board. Press w for yours.", GOLD)
        if hand.source is not None and hand.target is not None:
            typed, most = PLACES[hand.source] + PLACES[hand.target], hand.most(game)
            if hand.counting:
                return Text(f"{typed}v  How many cards? 1 to {COUNTS[most - 1]}", GOLD)
            return Text(f"{typed}  Enter moves {most} cards, space moves one, v asks how many.", GOLD)
        if hand.source is not None:
            return Text(f"From {place_name(hand.source)} to…", GOLD)
        if (hint := self._hint) is not None:
            words = f"{place_name(hint.source)} to {place_name(hint.target)}"
            return Text(f"Hint: {format_move(hint, game.board)}, {words}.", HINTED_CARD)
        if game.board.is_won:
            return Text("Every card is home. Waiting for the server to confirm it…", f"bold {GOOD}")
        if can_complete(game.board):
            return Text("The rest plays itself. Press enter to finish!", f"bold {GOOD}")
        if self.room.info.last_left == self.room.seat:
            return Text("The others are out, so you have won. Play on, or press f to end it.", f"bold {GOOD}")
        if is_stuck(game.board):
            ways = "Undo, restart or forfeit." if game.can_undo else "Restart or forfeit."
            return Text(f"No moves are left. {ways}", f"bold {BAD}")
        if self.room.connection == "reconnecting":
            return Text("The connection dropped. Play on: your moves are sent when it is back.", GOLD)
        if not game.line():
            return Text("Type from and to, like 3a, 52 or 6h, or use the mouse.", MUTED)
        return Text()

    def keys(self) -> list[Key]:
        room, page = self.room, self.page
        settings = room.info.settings
        restart = partial(
            page.confirm, "Go back to the deal? The clock runs on.", partial(self._act, "restart")
        )
        has_won = room.info.last_left == room.seat
        question = "End the race as its winner?" if has_won else "Forfeit this race?"
        if self._is_try:
            question = "Give up this try? It counts as used."
        forfeit = partial(page.confirm, question, partial(page.attempt, room.forfeit))
        keys = [
            Key("enter", "finish" * can_complete(room.game.board), partial(self._act, "complete")),
            Key("u", "undo" * settings.undo, partial(self._act, "undo")),
            Key("r", "restart", restart),
            Key("i", "hint" * settings.hints, partial(page.attempt, self._ask_for_hint, once="hint")),
            Key("f", "end" if has_won else "forfeit", forfeit),
            Key("escape", "", self._let_go),
            Key("backspace", "", self._let_go),
        ]
        if self._is_try:
            return [key for key in keys if key.name != "i"]
        if settings.rivals == "boards":
            keys.append(Key("w", "mine" if self._peeking else "rivals", self._peek))
        return keys + self._standings.keys() + self.disqualify_keys(self._standings.chosen)

    def typed(self, key: str) -> bool:
        self._catch_up()
        hand, is_place = self._hand, len(key) == 1 and key in PLACES
        if hand.target is not None:
            if hand.counting and len(key) == 1 and key in COUNTS:
                return self._try(lambda: hand.settle(COUNTS.index(key) + 1))
            if key == "v":
                hand.counting = True
                return True
            if key in ("enter", "space"):
                return self._try(lambda: hand.settle(hand.most(self.room.game) if key == "enter" else 1))
            if is_place:  # In notation, a bare move to an empty column is one card.
                self._try(lambda: hand.settle(1))
        if is_place:
            self._peeking = False
            return self._try(lambda: hand.type_place(self.room.game, key))
        return False

    def pasted(self, text: str) -> None:
        self._let_go()
        try:
            for word in text.split():
                self.room.play(word)
        except (IllegalMove, NotationError) as error:
            self.page.complain(error)

    def _scene(self) -> Scene:
        self._catch_up()
        if self._peeking and (rival := self._standings.chosen) is not None and rival.seat != self.room.seat:
            return Scene(self.room.boards.get(rival.seat))
        hand = self._hand
        return Scene(self._seen, None if hand.source is None else Spot(hand.source, hand.cards), self._hint)

    def _catch_up(self) -> None:
        """What was held or hinted means nothing once the board has changed, as a refusal can make it."""
        if self.room.game.board != self._seen:
            self._seen, self._hint = self.room.game.board, None
            self._hand.clear()

    def _try(self, choose: Callable[[], Action | None]) -> bool:
        if self.room.failure is None:
            try:
                if (action := choose()) is not None:
                    self.room.play(action)
            except IllegalMove as illegal:
                self.page.complain(illegal)
        self._catch_up()
        self.page.redraw()
        return True

    def _act(self, action: Action) -> None:
        self._let_go()
        self._try(lambda: action)

    def _let_go(self) -> None:
        self._hand.clear()
        self._peeking = False

    def _peek(self) -> None:
        self._hand.clear()
        self._peeking = not self._peeking
        chosen = self._standings.chosen
        if self._peeking and chosen is not None and chosen.seat == self.room.seat:
            rivals = (racer.seat for racer in self.room.standings if racer.seat != self.room.seat)
            self._standings.cursor = next(rivals, None)

    async def _ask_for_hint(self) -> None:
        room, asked_at = self.room, self.room.game.board
        self._let_go()
        self.page.tell("Thinking…")
        await room.settled()
        hint = await room.hint()
        self.page.clear_message()
        if room.game.board != asked_at:
            return
        if hint.move is not None and hint.move in legal_moves(asked_at, room.game.rules.supermove):
            self._catch_up()
            self._hint = hint.move
        elif hint.outcome == "unsolvable":
            way_back = "Undo or restart" if room.game.can_undo else "Restart"
            self.page.tell(f"This position cannot be won. {way_back}, or forfeit.", bad=True)
        else:
            self.page.tell("The solver found no win from here in the time it had.", bad=True)

    def _pressed(self, spot: Spot | None, button: int) -> None:
        self.page.clear_message()
        self.page.withdraw_question()
        self._catch_up()
        hand, game = self._hand, self.room.game
        self._grabbed = self._put_back = None
        if spot is None or self._peeking:
            self._let_go()
        elif button == _RIGHT_BUTTON:
            self._try(partial(self._obvious_move, spot))
        elif hand.source not in (None, spot.place):
            self._try(lambda: hand.drop(game, spot.place))
        else:
            held = hand.source, hand.cards
            self._try(lambda: hand.pick(game, *spot))
            self._grabbed, self._second_click = spot, held == (hand.source, hand.cards)

    def _released(self, spot: Spot | None) -> None:
        self._catch_up()
        grabbed, self._grabbed = self._grabbed, None
        if grabbed is None or spot is None or self._hand.source is None:
            return
        if spot.place != grabbed.place:
            self._try(lambda: self._hand.drop(self.room.game, spot.place))
        elif self._second_click:
            self._put_back = grabbed
            self._try(self._hand.clear)

    def _doubled(self) -> None:
        # Only if the two clicks took up and put back the same cards: a drop and a quick pick are no double.
        spot, self._put_back = self._put_back, None
        if spot is not None:
            self._try(partial(self._obvious_move, spot))

    def _obvious_move(self, spot: Spot) -> Move:
        self._hand.pick(self.room.game, *spot)
        return self._hand.drop_anywhere(self.room.game)
