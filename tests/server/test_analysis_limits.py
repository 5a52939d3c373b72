"""What analysis costs a node: it keeps only so much, and a review is paid for once."""

import pytest

from freecell_client import Refusal
from freecell_server.features.analysis import reviews
from freecell_server.features.analysis.analyst import Analyst
from freecell_server.features.analysis.reviews import Reviews
from tests.support import dead_end
from tests.support.racing import play

pytestmark = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)


@pytest.mark.config(address_solves=1)
async def test_a_race_is_paid_for_once_however_often_it_is_read(club, server):
    [wren], [rook] = await club.race("Wren"), await club.race("Rook")
    reader = club.clients["Wren"]
    for move in dead_end.MOVES:
        await play(wren, [move])
        review = await reader.analysis(wren.code)
    assert review.players[0].losing_move.n == dead_end.LOSING_N
    searches = server._node.get(Analyst).searches
    assert (await reader.analysis(wren.code, wait=False)).complete
    assert server._node.get(Analyst).searches == searches
    with pytest.raises(Refusal, match="one address can make 1 searches"):
        await reader.analysis(rook.code)


@pytest.mark.config(analysis_processes=0)
@pytest.mark.parametrize(
    ("limit", "most"), [("_REVIEWS_KEPT", 2), ("_ACTIONS_KEPT", 2 * len(dead_end.MOVES))]
)
async def test_a_node_keeps_only_its_latest_reviews(club, server, monkeypatch, limit, most):
    monkeypatch.setattr(reviews, limit, most)
    kept = []
    for name in ("Wren", "Rook", "Finch"):
        [room] = await club.race(name)
        await play(room, dead_end.MOVES)
        await club.clients[name].analysis(room.code)
        kept.append(len(server._node.get(Reviews)._kept))
    assert kept == [1, 2, 2]
