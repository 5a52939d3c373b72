"""The cards on the table."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text
from textual import events

from freecell_protocol.engine import CELLS, COLUMNS, FOUNDATIONS, HOME, Board, Card, Move, is_red, rank, suit
from freecell_protocol.engine.notation import PLACES

from .. import palette
from ..text_layout import centre, wrap
from .board_layout import BoardLayout, Face, Spot
from .canvas import Canvas

_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_SUITS = "♣♦♥♠"
_SUITS_WITHOUT_COLOUR = "♣♢♡♠"


@dataclass(frozen=True)
class Scene:
    board: Board | None
    held: Spot | None = None
    hint: Move | None = None
    notice: str = ""
    """Shown when there is no board."""


class BoardView(Canvas):
    """Draws `scene()`. It calls `pressed(spot, button)`, `released(spot)` and `doubled()` for the mouse."""

    def __init__(
        self,
        scene: Callable[[], Scene],
        *,
        pressed: Callable[[Spot | None, int], None] = lambda spot, button: None,
        released: Callable[[Spot | None], None] = lambda spot: None,
        doubled: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(self._picture)
        self._scene = scene
        self._pressed, self._released, self._doubled = pressed, released, doubled
        self._drawn_for: object = None
        self._drawn: list[Text] = []

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed(self._spot(event), event.button)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._released(self._spot(event))

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self._doubled()

    def _spot(self, event: events.MouseEvent) -> Spot | None:
        board = self._scene().board
        return None if board is None else BoardLayout(board, *self.size).spot_at(event.x, event.y)

    def _picture(self, width: int, height: int) -> list[Text]:
        scene = self._scene()
        if scene.board is None:
            notice = wrap(Text(scene.notice, palette.FELT_INK), width - 8)
            return [Text()] * (height // 2 - 1) + [centre(line, width) for line in notice]
        if self._drawn_for != (scene, width, height):
            self._drawn_for = (scene, width, height)
            suits = _SUITS_WITHOUT_COLOUR if self.app.no_color else _SUITS
            self._drawn = _Painting(scene, BoardLayout(scene.board, width, height), height, suits).lines(
                scene.board
            )
        return self._drawn


class _Painting:
    def __init__(self, scene: Scene, layout: BoardLayout, height: int, suits: str) -> None:
        self._scene, self._layout, self._height, self._suits = scene, layout, height, suits
        self._pieces: list[list[tuple[int, str, str]]] = [[] for _ in range(height)]

    def lines(self, board: Board) -> list[Text]:
        for place in (*CELLS, *FOUNDATIONS):
            self._top_pile(place, board.piles[place])
        for place in COLUMNS:
            self._column(place, board.piles[place])
        lines = []
        for pieces in self._pieces:
            line = Text()
            for x, text, style in sorted(pieces):
                if x >= len(line):
                    line.append(" " * (x - len(line))).append(text, style)
            lines.append(line)
        return lines

    def _put(self, x: int, y: int, text: str, style: str) -> None:
        if y < self._height:
            self._pieces[y].append((x, text, style))

    def _label(self, place: int, y: int) -> None:
        x = self._layout.left(place) + (self._layout.card_width - 3) // 2
        self._put(x, y, f" {PLACES[min(place, HOME)]} ", self._label_style(place))

    def _label_style(self, place: int) -> str:
        hint = self._scene.hint
        if hint is not None and hint.target == min(place, HOME):
            return f"bold reverse {palette.HINTED_CARD}"
        return f"bold {palette.FELT_INK}"

    def _top_pile(self, place: int, pile: bytes) -> None:
        face = self._layout.top_row
        if not self._layout.is_tight:
            self._label(place, face.top - 1)
        elif place <= HOME:
            self._put(self._layout.left(place) - 1, face.top, PLACES[place], self._label_style(place))
        if pile:
            self._card(place, face, pile[-1], 1)
        else:
            self._slot(place, face, " " if place < HOME else self._suits[place - HOME])

    def _column(self, place: int, pile: bytes) -> None:
        layout = self._layout
        self._label(place, layout.numbers)
        faces = layout.faces(len(pile))
        if not pile:
            self._slot(place, faces[0], " ")
        for n, card in enumerate(pile):
            self._card(place, faces[n], card, len(pile) - n)

    def _slot(self, place: int, face: Face, sign: str) -> None:
        inner = self._layout.card_width - 2
        rows = [f"│{(sign if n == face.height // 2 else '').center(inner)}│" for n in range(face.height)]
        if face.height < 3:
            rows = [f"[{sign.center(inner)}]"] + [" " * (inner + 2)] * (face.height - 1)
        else:
            rows[0], rows[-1] = f"╭{'─' * inner}╮", f"╰{'─' * inner}╯"
        style = palette.FELT_INK + (f" on {palette.SLOT}" if face.height < 3 else "")
        for n, row in enumerate(rows):
            self._put(self._layout.left(place), face.top + n, row, style)

    def _card(self, place: int, face: Face, card: Card, depth: int) -> None:
        """`depth` is 1 for the last card of a pile."""
        held, hint = self._scene.held, self._scene.hint
        x, width = self._layout.left(place), self._layout.card_width
        ink = palette.RED_INK if is_red(card) else palette.BLACK_INK
        paper, mark = palette.RED_CARD if is_red(card) else palette.BLACK_CARD, " "
        if held is not None and held.place == place and depth <= held.cards:
            paper, mark = palette.HELD_CARD, "◂"
        elif hint is not None and hint.source == place and depth <= hint.cards:
            paper, mark = palette.HINTED_CARD, "?"
        pip = self._suits[suit(card)]
        name = f"{_RANKS[rank(card) - 1]:>2}{pip}"
        rows = [
            f"{' ' if width > 5 else ''}{name}".ljust(width - 1) + mark,
            *[" " * width] * (face.height - 1),
        ]
        if depth == 1 and face.height >= 5:
            rows[face.height // 2] = pip.center(width)
        if depth == 1 and face.height >= 3 and width > 5:
            rows[-1] = f"{name} ".rjust(width)
        for n, row in enumerate(rows):
            if depth > 1 and 0 < n == face.height - 1:
                self._put(x, face.top + n, "▁" * width, f"{palette.CARD_EDGE} on {paper}")
            else:
                self._put(x, face.top + n, row, f"bold {ink} on {paper}")
