"""Answering `read_roster`."""

from freecell_protocol import to_client, to_server
from freecell_protocol.roster import read_roster


def answer(request: to_server.ReadRoster, longest_name: int) -> to_client.Roster:
    """Pure, so that it can run in another process. Raises Refusal."""
    return to_client.Roster(request.id, read_roster(request.data, longest=longest_name))
