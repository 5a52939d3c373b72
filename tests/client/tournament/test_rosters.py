"""The commands that read a roster."""

import pytest

from tests.client.tournament.commands import error, one, run
from tests.support.workbooks import workbook


async def test_a_dry_run_needs_no_server(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("Seed;Name\n2;Филин\n1;Wren\n", encoding="cp1251")
    dry = ("create", "--roster", roster, "--dry-run")
    assert await one(*dry, "--encoding", "cp1251") == {"entrants": ["Wren", "Филин"]}
    assumed = await run(*dry, "--json")
    assert assumed.exit_code == 0
    assert "Windows-1252" in assumed.stderr
    assert "--encoding" in assumed.stderr
    assert "not an encoding" in await error(*dry, "--encoding", "morse")


async def test_unclear_columns_are_listed_and_then_chosen(tmp_path):
    roster = tmp_path / "roster.xlsx"
    rows = [
        ["Real name", "Discord handle", "Main seed", "Side seed"],
        ["Ann", "rook", 2, 1],
        ["Bo", "wren", 1, 2],
    ]
    roster.write_bytes(workbook(rows))
    dry = ("create", "--roster", roster, "--dry-run")
    assert (await error(*dry)).endswith("'Discord handle', 'Main seed', 'Side seed', with --name-column")
    dry += ("--name-column", "discord handle")
    assert (await error(*dry)).endswith("with --seed-column")
    assert await one(*dry, "--seed-column", "Main seed") == {"entrants": ["wren", "rook"]}
    assert await one(*dry, "--seed-column", "") == {"entrants": ["rook", "wren"]}
    assert "Seeds are from the column 'Side seed'" in (await run(*dry, "--seed-column", "side seed")).stdout


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("create --roster no-such-file", "no such file"),
        ("add K7QX4M", "either names or"),
        ("add K7QX4M Wren --name-column Tag", "are for --roster"),
    ],
)
async def test_a_mistake_gets_one_line_before_any_server_is_asked(arguments, why):
    assert why in await error(*arguments.split())
