from freecell_client.terminal.widgets.connection import connection_light


async def test_a_slow_round_trip_is_shown_in_words(club):
    [room] = await club.room("Wren")
    assert room.round_trip > 0
    for seconds, words in (0.05, "● online"), (1.26, "● online, slow: 1.3 s"):
        room._connection.wire.round_trip = seconds
        assert connection_light(room).plain == words
