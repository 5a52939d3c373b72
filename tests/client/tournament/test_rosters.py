"""The commands that read a roster."""

import pytest

from tests.client.tournament.commands import error, one


async def test_a_dry_run_needs_no_server(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("Seed;Name\n2;Филин\n1;Wren\n", encoding="cp1251")
    dry = ("create", "--roster", roster, "--dry-run")
    assert await one(*dry, "--encoding", "cp1251") == {"entrants": ["Wren", "Филин"]}
    assert "row 2" in await error(*dry)
    assert "not an encoding" in await error(*dry, "--encoding", "morse")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [("create --roster no-such-file", "no such file"), ("add K7QX4M", "either names or")],
)
async def test_a_mistake_gets_one_line_before_any_server_is_asked(arguments, why):
    assert why in await error(*arguments.split())
