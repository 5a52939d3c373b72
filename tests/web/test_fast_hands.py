"""One tap, redo, the card finder, the left-handed layout, and input that waits for nothing."""

import time

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import HOME, Board, Game, Move
from freecell_protocol.engine.cards import parse_card
from tests.support.network import Relay
from tests.support.racing import eventually, solution
from tests.web.browsing import PHONE, PHONE_ON_ITS_SIDE, SHORT_DEAL, Visitor

pytestmark = pytest.mark.asyncio(loop_scope="session")

START = Game.new(1)
TOUCH = {"viewport": PHONE, "has_touch": True}
_OBVIOUS = """async ([board, place, cards]) => {
    const app = document.querySelector("script[type=module]").src;
    const { obviousMove } = await import(new URL("../engine/intent.js", app));
    return obviousMove(board, { place, cards }, "doubling");
}"""


class Fingers:
    """Touches that carry their own times, so that a busy machine cannot turn a tap into a hold."""

    def __init__(self, visitor: Visitor, device) -> None:
        self.visitor, self.device = visitor, device

    @classmethod
    async def of(cls, visitor: Visitor) -> "Fingers":
        return cls(visitor, await visitor.page.context.new_cdp_session(visitor.page))

    async def send(self, *events: tuple[str, dict[int, tuple[float, float]]], seconds: float = 0.03) -> None:
        """Each event names its fingers' spots. `seconds` pass between two."""
        began = time.time() - seconds * len(events)
        for i, (kind, fingers) in enumerate(events):
            points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in fingers.items()]
            touch = {"type": kind, "touchPoints": points, "timestamp": began + i * seconds}
            await self.device.send("Input.dispatchTouchEvent", touch)

    async def touch(self, spot: tuple[float, float], seconds: float = 0.03) -> None:
        await self.send(("touchStart", {0: spot}), ("touchEnd", {}), seconds=seconds)

    async def hold(self, spot: tuple[float, float]) -> None:
        await self.touch(spot, 0.5)

    async def spot(self, board: Board, place: int, cards: int = 1) -> tuple[float, float]:
        return (await self.visitor.spots(board, Move(place, place, cards)))[0]


async def lit(visitor: Visitor) -> set[int]:
    return set(await visitor.page.locator(".found").evaluate_all("all => all.map(el => +el.dataset.card)"))


async def test_one_tap_wins_the_same_line_in_far_fewer_touches(visit, club):
    """Where the line's move is not the obvious one, the card is held and its place tapped."""
    line, touches = solution(SHORT_DEAL), {}
    wren = await visit(None, "Wren", **TOUCH)
    await wren.page.add_init_script("touches = 0; addEventListener('touchstart', () => touches++)")
    fingers = await Fingers.of(wren)
    for way in "tap, then place", "one tap":
        [room] = await club.race("Wren", deal=SHORT_DEAL, size=1)
        await wren.open(f"/r/{room.code}")
        await wren.sees_board((game := Game.new(SHORT_DEAL)).board)
        if way == "one tap":
            await wren.press("Turn on")
        # Any free cell or empty column is as good as another, so the places may differ from the line's.
        places = list(range(16))
        for planned in line:
            move = Move(places[planned.source], places[planned.target], planned.cards)
            piles = [list(pile) for pile in game.board.piles]
            obvious = way == "one tap" and await wren.page.evaluate(
                _OBVIOUS, [piles, move.source, move.cards]
            )
            if obvious and _are_alike(game.board, obvious[1], move.target):
                other = places.index(obvious[1])
                places[planned.target], places[other] = obvious[1], move.target
                move = Move(*obvious)
                await fingers.touch(await fingers.spot(game.board, move.source, move.cards))
            else:
                source, target = await wren.spots(game.board, move)
                await (fingers.hold if way == "one tap" else fingers.touch)(source)
                await fingers.touch(target)
            game = game.play(move)
        await wren.sees("Solved in")
        touches[way] = await wren.page.evaluate("touches")
    print(f"{len(line)} moves: {touches}")
    assert touches["tap, then place"] == 2 * len(line)
    assert touches["one tap"] <= touches["tap, then place"] * 2 / 3


def _are_alike(board: Board, one: int, other: int) -> bool:
    are_empty = max(one, other) < HOME and not board.piles[one] and not board.piles[other]
    return one == other or (are_empty and (one < 8) == (other < 8))


async def test_quick_taps_wait_for_neither_the_cards_nor_the_network(visit, club):
    wren, heron = await club.race("Wren", "Heron")
    async with Relay(club.url) as network:
        visitor = await visit(
            f"/r/{wren.code}", "Wren", url=network.url, reduced_motion="no-preference", **TOUCH
        )
        await visitor.sees_board(START.board)
        await visitor.press("Turn on")
        network.cut()
        fingers = await Fingers.of(visitor)
        # Cards that start to slide now never arrive.
        await fingers.device.send("Animation.setPlaybackRate", {"playbackRate": 0})
        first, second = [await fingers.spot(START.board, place) for place in (0, 1)]
        # The second thumb lands before the first lifts.
        await fingers.send(
            ("touchStart", {0: first}), ("touchStart", {0: first, 1: second}), ("touchEnd", {})
        )
        game = START.play(Move(0, 8)).play(Move(1, 9))
        await visitor.sees_board(game.board)
        sliding = visitor.page.locator(f".board [data-card='{game.board.piles[8][0]}']")
        assert await sliding.evaluate("card => card.getAnimations().length")
        await fingers.touch(await fingers.spot(game.board, 8))
        await expect(visitor.page.locator(".remark")).to_contain_text("has nowhere to go")
        # This finger slips as it taps.
        x, y = await fingers.spot(game.board, 2)
        await fingers.send(("touchStart", {0: (x, y)}), ("touchMove", {0: (x, y + 17)}), ("touchEnd", {}))
        await visitor.sees_board(game.play(Move(2, 10)).board)
        for name in "Undo", "Redo", "Undo":
            box = await visitor.button(name).bounding_box()
            await visitor.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        await visitor.sees_board(game.board)
        await visitor.sees("6 moves to send")
        network.restore()
        await eventually(lambda: heron.racers[wren.seat].moves == 6)
        await visitor.page.close()
    visitor.excuse_outage()


async def test_redo_and_the_finder_by_key_and_mouse(visit, club):
    [room] = await club.race("Wren")
    wren = await visit(f"/r/{room.code}", "Wren")
    await wren.sees_board(START.board)
    await wren.page.mouse.move(*(await wren.spots(START.board, Move(HOME + 2, HOME)))[0])
    assert await lit(wren) == {parse_card("AH")}
    await wren.page.mouse.move(*(await wren.spots(START.board, Move(0, 0)))[0])
    assert await lit(wren) == set()
    await wren.page.mouse.down()
    await expect(wren.page.locator(".found")).to_have_count(3)
    assert await lit(wren) == {parse_card(name) for name in ("7D", "7H", "5S")}
    await wren.page.mouse.up()
    await wren.page.keyboard.press("Escape")

    await expect(wren.button("Redo")).to_be_disabled()
    await wren.page.keyboard.type("1a2b3cuuuy")
    await wren.page.keyboard.press("Control+Shift+z")
    await wren.sees_board((game := START.play(Move(0, 8)).play(Move(1, 9))).board)
    await wren.page.reload()
    await wren.press("Redo")
    await wren.sees_board(game.play(Move(2, 10)).board)
    await expect(wren.button("Redo")).to_be_disabled()


async def test_left_handed_phone_has_its_tools_under_the_left_thumb(visit, club):
    [room] = await club.race("Wren", hints=True, size=1)
    wren = await visit(f"/r/{room.code}", "Wren", **TOUCH)
    await wren.sees_board(START.board)

    async def undo_corners() -> list[tuple[bool, bool]]:
        """Sideways and upright: whether Undo is in the left third, and in the lowest quarter."""
        corners = []
        for size in PHONE_ON_ITS_SIDE, PHONE:
            await wren.page.set_viewport_size(size)
            box = await wren.button("Undo").bounding_box()
            assert min(box["width"], box["height"]) >= 44
            corners.append((box["x"] < size["width"] / 3, box["y"] > size["height"] * 0.75))
        return corners

    assert await undo_corners() == [(False, True)] * 2
    await wren.press("More")
    sheet = wren.page.locator(".side .button:visible")
    assert min(await sheet.evaluate_all("all => all.map(el => el.offsetHeight)")) >= 44
    await wren.press("Appearance")
    await wren.page.get_by_label("Left-handed").check()
    await wren.page.get_by_label("One tap", exact=True).check()
    await wren.page.reload()
    await wren.sees_board(START.board)
    await expect(wren.button("Turn on")).to_be_hidden()
    fingers = await Fingers.of(wren)
    clubs, cell = [await fingers.spot(START.board, place) for place in (HOME, 8)]
    assert clubs[0] < cell[0]
    await fingers.touch(clubs)
    await wren.sees("is next: column 6, under 2 cards")
    assert await lit(wren) == {parse_card("AC")}
    await wren.drag(START.board, Move(0, 11))
    await wren.sees_board(START.play(Move(0, 11)).board)
    assert await undo_corners() == [(True, True)] * 2

    await wren.press("More")
    await wren.press("New deal")
    await wren.page.wait_for_url(lambda url: room.code not in url)
    await wren.page.locator(".race").wait_for()
    assert [each.code for each in (await club.clients["Wren"].me()).activities] == [wren.code]
