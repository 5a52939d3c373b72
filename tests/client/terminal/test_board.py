import pytest

from freecell_client import Board, Game, IllegalMove, Move
from freecell_client.terminal.hand import Hand
from freecell_client.terminal.widgets.board_layout import BoardLayout, Spot
from freecell_protocol.engine import HOME, Rules
from tests.client.terminal.driving import face, terminal

TALL = Board.parse(
    "- / - - - - / AC AD AH 2C 2D KD KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H AS"
    + " | KC QD JC TD 9C 8D 7C | KH QS JH TS 9H 8S 7H | QC JD TC 9D 8C 7D | 6C 5D 4C 3D | 6S 5H 4S 3H 2S"
    + " | 6D 5C 4D 3C |"
)


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (160, 50)])
async def test_a_column_of_19_cards_fits(club, size):
    [magpie] = await club.race("Magpie")
    async with terminal(club.url, None, watch=magpie.code, size=size) as screen:
        await screen.shows("boards live")
        screen.app.screen.room.boards[magpie.seat] = TALL
        screen.app.screen.redraw()
        await screen.shows(" A♠", "q leave")
        x, y = screen.find(face(TALL.columns[0][0]))
        column = [line[x : x + 3] for line in screen.lines[y:-2] if line[x + 2] in "♣♦♥♠"]
        assert column[:19] == [face(card) for card in TALL.columns[0]]


@pytest.mark.parametrize(("width", "height"), [(52, 21), (66, 27), (86, 37), (114, 47), (200, 80)])
def test_every_row_of_every_card_is_that_card_to_the_mouse(width, height):
    layout = BoardLayout(TALL, width, height)
    for place, pile in enumerate(TALL.columns[:-1]):
        for n, shown in enumerate(layout.faces(len(pile))):
            for x in (layout.left(place), layout.left(place) + layout.card_width - 1):
                for y in range(shown.top, shown.top + shown.height):
                    assert x < width
                    assert layout.spot_at(x, y) == Spot(place, len(pile) - n)


async def test_without_colour_the_red_suits_are_hollow(club, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    [magpie] = await club.race("Magpie")
    async with terminal(club.url, None, watch=magpie.code) as screen:
        await screen.shows(" J♢", " 2♡", " 6♠", " 9♣")
        assert "♦" not in screen.text


async def test_a_window_that_is_too_small_says_so_and_can_grow(club):
    async with terminal(club.url, size=(40, 8)) as screen:
        await screen.shows("at least 80 by 24")
        await screen.pilot.resize_terminal(80, 24)
        await screen.hides("at least 80 by 24")


@pytest.mark.parametrize(
    ("place", "cards", "move"),
    [(0, 13, Move(0, HOME)), (6, 1, Move(6, 8)), (3, 2, Move(3, 7, 2)), (5, 1, Move(5, 4))],
)
def test_the_obvious_move_is_home_then_onto_a_card_then_into_a_space(place, cards, move):
    game, hand = Game(Rules(), TALL, TALL), Hand()
    hand.pick(game, place, cards)
    assert hand.drop_anywhere(game) == move


def test_nothing_can_be_picked_from_an_empty_column():
    with pytest.raises(IllegalMove, match="column 8 is empty"):
        Hand().pick(Game(Rules(), TALL, TALL), 7)
