"""Every copy of a room agrees with the store: all along, since the last snapshot would hide a slip."""

from freecell_protocol.engine import deal
from freecell_protocol.errors import ErrorCode
from freecell_server.features.rooms.rules import events as ev


def viewers_have_the_servers_boards(world, races):
    for view in world.views:
        room, race = view.room, races[view.room.code]
        who = f"{view.device} in {room.code}"
        real = {(each.event.seat, each.number, each.board) for each in race.ever if each.board}
        for seat, moves, board in view.shown:
            if (seat, moves, board) not in real and (moves, board) != (0, deal(race.opened.deal)):
                yield f"{who} showed a board that seat {seat} never had after {moves} actions"
        if view.left or not race.ends:
            continue
        if room.failure is not None:
            if not _was_sent_away(room.failure, race):
                yield f"{who} gave up: {room.failure!r}"
        elif not room.is_over:
            yield f"{who} still shows the room as {room.phase}"
        elif any(isinstance(each.event, ev.Started) for each in race.kept):
            if room.boards != {seat: race.board(seat) for seat in room.racers}:
                yield f"{who} ends with other boards than the server's"
            if room.me is not None and (room.game.board != race.board(room.seat) or room.pending):
                yield f"{who} ends with another game of their own than the server's"


def _was_sent_away(failure, race):
    """Another device took the seat, or the store lost the seat, its freeing or the whole room."""
    lost = {type(each.event) for each in race.ever if each not in race.kept}
    code = getattr(failure, "code", None)
    return (
        code == ErrorCode.REPLACED
        or (code == ErrorCode.WRONG_PHASE and ev.Joined in lost)
        or (code == ErrorCode.STILL_RACING and bool(lost & {ev.Left, ev.Joined}))
        or (code in (ErrorCode.NOT_FOUND, ErrorCode.NOT_ALLOWED) and ev.Opened in lost)
    )
