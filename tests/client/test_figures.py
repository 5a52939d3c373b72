"""A player's figures, as `freecell-race player` words them."""

from freecell_client.cli.figures import figures
from freecell_protocol.reports import Stats


def test_a_player_has_only_the_lines_that_their_games_give():
    assert figures(Stats()) == []
    assert figures(Stats(games=1)) == ["1 game, 0 won (0%). Streak 0, best streak 0."]


def test_one_loss_is_never_rounded_away_and_the_trend_says_what_it_compares():
    times = {"best_ms": 61_000, "median_ms": 90_500, "trend_ms": -12_300, "recent_ms": [90_500] * 9}
    assert figures(Stats(games=500, wins=499, streak=3, best_streak=496, **times)) == [
        "500 games, 499 won (99%). Streak 3, best streak 496.",
        "Median time 1:30.5. Best time 1:01.0.",
        "Getting faster: the last 4 timed wins were 12.3 s faster than the 4 before.",
    ]
