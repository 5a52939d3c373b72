"""Answering `read_roster`."""

from freecell_protocol import to_client, to_server
from freecell_protocol.roster import preview_roster


def answer(request: to_server.ReadRoster, longest_name: int) -> to_client.Roster:
    """Pure, so that it can run in another process. Raises Refusal."""
    read = preview_roster(
        request.data,
        longest=longest_name,
        name_column=request.name_column,
        seed_column=request.seed_column,
        encoding=request.encoding,
        ask=request.ask,
    )
    return to_client.Roster(
        request.id, read.names, read.columns, read.name_column, read.seed_column, read.notes
    )
