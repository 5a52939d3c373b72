import pytest
from msgspec.structs import replace

from freecell_client import Board, Game, Move
from freecell_protocol.engine import COLUMNS, HOME, Rules, can_complete, deal, is_stuck, legal_moves
from tests.client.terminal.driving import face, racing
from tests.support.network import Relay
from tests.support.racing import eventually, play, solution


async def test_a_whole_deal_by_keys_then_the_podium_and_a_rematch(club):
    async with racing(club) as (screen, rival):
        screen.type_moves(solution())
        await screen.shows("You finished", "Watching Magpie")
        await rival.forfeit()
        await screen.shows("RESULTS", "You finished 1st", f"with {len(solution())} moves", "forfeited")
        assert [racer.name for racer in await rival.finished()] == ["Heron", "Magpie"]

        screen.type("b")
        await screen.shows("final boards")
        screen.type("b")
        await screen.shows("RESULTS")
        screen.type("r")
        await rival.until(lambda: rival.info.rematch)
        await screen.shows(f"/r/{rival.info.rematch}", "✓ ready", "Waiting for 1 more racer")


async def test_a_whole_deal_by_clicks_and_drags(club):
    async with racing(club) as (screen, rival):
        numbers = screen.find(" 1     2 ")[1]
        lefts = [screen.lines[numbers].index(str(column + 1)) for column in COLUMNS]
        for n, move in enumerate(solution()):
            board = screen.room.game.board
            # The cards are found by reading the screen, so this also checks where they are drawn.
            row = numbers + 1 + len(board.piles[move.source]) - move.cards if move.source in COLUMNS else 2
            card, left = face(board.piles[move.source][-move.cards]), lefts[move.source % 8]
            await eventually(lambda: screen.lines[row][left - 2 : left + 1] == card)  # noqa: B023
            start, end = (left, row), (lefts[move.target % 8], 20 if move.target in COLUMNS else 3)
            if n % 2:
                screen.drag(start, end)
            else:
                screen.click(start)
                screen.click(end)
            await rival.until(lambda: rival.racers[screen.room.seat].moves == n + 1)  # noqa: B023
        await screen.shows("You finished")


async def test_the_obvious_move_by_double_click_right_click_and_a_doubled_key(club):
    async with racing(club, autoplay=False) as (screen, _):
        await screen.pilot.double_click(offset=screen.find(" 3♦"))
        await screen.shows("1 move ")
        screen.click(screen.find(" 2♣"), button=3)
        await screen.shows("2 moves")
        await screen.pilot.press("6", "6")
        await screen.shows("3 moves", "can move 3")
        assert str(screen.room.game.board).startswith("AC / 3D 2C - - /")


async def test_an_illegal_move_says_why_and_undo_and_restart_go_back(club):
    async with racing(club) as (screen, _):
        screen.type("12")
        await screen.shows("6S does not fit on 9C", "0 moves")
        screen.type("1a2b")
        await screen.shows("2 moves", "can move 3")
        screen.type("u")
        await screen.shows("3 moves", "can move 4")
        screen.type("rn3")
        await screen.shows("From column 3 to", "can move 4")
        screen.type("ry")
        await screen.shows("4 moves", "can move 5")
        assert screen.room.game.board == deal(1)


async def test_a_hint_is_shown_until_the_board_changes(club):
    async with racing(club, hints=True) as (screen, _):
        screen.type("i")
        await screen.shows("Hint: ")
        screen.type(screen.text.split("Hint: ")[1][:2])
        await screen.hides("Hint: ")
        assert screen.room.game.board == Game.new(1).play(solution()[0]).board


async def test_a_room_without_aids_says_so_and_forfeit_asks_first(club):
    async with racing(club, undo=False) as (screen, rival):
        assert "undo" not in screen.lines[-1]
        screen.type("i")
        await screen.shows("Hints are off in this room.")
        screen.type("f")
        await screen.shows("Forfeit this race? (y/n)")
        screen.type("n1a")
        await rival.until(lambda: rival.racers[screen.room.seat].moves == 1)
        screen.type("fy")
        await screen.shows("You forfeited.")


async def test_auto_complete_is_offered_once_it_is_safe(club):
    game, moves = Game.new(1, Rules(autoplay=False)), []
    for move in solution(autoplay=False):
        if not can_complete(game.board):
            game, moves = game.play(move), [*moves, move]
    async with racing(club, autoplay=False) as (screen, _):
        screen.type_moves(moves)
        await screen.shows("Press enter to finish")
        screen.press("enter")
        await screen.shows("You finished")


def way_to_get_stuck() -> list[Move]:
    lines = [(Game.new(1), [])]
    for game, moves in lines:
        if is_stuck(game.board):
            return moves
        if None in game.board.cells:
            cell = 8 + game.board.cells.index(None)
            lines += [(game.play(Move(each, cell)), [*moves, Move(each, cell)]) for each in COLUMNS]
    raise AssertionError("filling the cells never leaves deal 1 stuck")


async def test_a_stuck_player_is_told(club):
    async with racing(club) as (screen, _):
        screen.type_moves(way_to_get_stuck())
        await screen.shows("No moves are left. Undo, restart or forfeit.")


@pytest.mark.parametrize(("key", "cards"), [("enter", "all"), ("space", "one")])
async def test_a_run_typed_to_an_empty_column_asks_how_many(club, key, cards):
    def runs(board: Board):
        return [
            m for m in legal_moves(board) if m.cards > 1 and m.target < HOME and not board.piles[m.target]
        ]

    game, moves = Game.new(1), []
    while not runs(game.board):
        moves.append(solution()[len(moves)])
        game = game.play(moves[-1])
    run = max(runs(game.board), key=lambda move: move.cards)
    async with racing(club) as (screen, _):
        screen.type_moves(moves)
        screen.type(f"{run.source + 1}{run.target + 1}")
        await screen.shows(f"Enter moves {run.cards} cards")
        screen.press(key)
        await screen.shows(f"{len(moves) + 1} moves")
        assert screen.room.game.board == game.play(run if cards == "all" else run._replace(cards=1)).board


async def test_play_goes_on_through_a_dropped_connection(club):
    async with Relay(club.url) as relay, racing(club, url=relay.url) as (screen, rival):
        relay.cut()
        await screen.shows("○ reconnecting", "Play on")
        screen.type_moves(solution()[:5])
        await screen.shows("5 moves", "5 unsent")
        await play(rival, solution())
        relay.restore()
        await screen.shows("● online", "✓ 0:", "left)")
        await rival.until(lambda: rival.racers[screen.room.seat].moves == 5)


async def test_a_seat_taken_over_elsewhere_can_be_taken_back(club):
    async with racing(club) as (screen, rival):
        elsewhere = await (await club.player("Heron")).join(rival.code)
        await screen.shows("Your seat was taken over", "disconnected")
        await play(elsewhere, ["1a"])
        screen.type("2b")
        screen.press("enter")
        await screen.shows("● online", "1 move ", "can move 4")
        await eventually(lambda: elsewhere.connection == "closed")


async def test_rivals_boards_can_be_looked_at_where_the_room_shows_them(club):
    async with racing(club, rivals="boards") as (screen, rival):
        await play(rival, ["1a"])
        screen.type("w")
        await screen.shows("This is Magpie's board")
        await screen.first_cell_holds("6♠")
        screen.type("w")
        await screen.first_cell_holds("")


async def test_among_64_racers_your_own_row_stays_in_sight(club):
    async with racing(club, size=(80, 24)) as (screen, rival):
        room = screen.room
        crowd = {100 + n: replace(rival.me, seat=100 + n, name=f"Wren {n}", cards_home=9) for n in range(62)}
        room.racers.update(crowd)
        await screen.shows("Wren 0", "63 Heron you", " more")
        screen.press(*["pagedown"] * 6)
        await screen.shows("Wren 60", "63 Heron you")
