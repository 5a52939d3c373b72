"""A roster name is public, so the server keeps contact details out of it, however it is given."""

import pytest

from freecell_client import Refusal, TournamentSettings
from freecell_server.features.tournaments.rules.checks import clean_names


async def test_contact_details_are_taken_off_or_refused_on_creating_and_on_adding(club):
    organiser = await club.player("Organiser")
    created = await organiser.create_tournament(TournamentSettings(), ["Wren <wren@example.org>"])
    desk = await organiser.follow(created.code)
    await desk.add_entrants(["Di 07700\n900123", "Bob t.me/bobsmith"])
    with pytest.raises(Refusal, match=r"name 2 of the roster: .* e-mail address") as refusal:
        await desk.add_entrants(["Ed", "cy@example.org"])
    assert (refusal.value.code, "cy@" in str(refusal.value)) == ("bad_roster", False)
    assert [each.name for each in await desk.claims()] == ["Wren", "Di", "Bob"]


def test_a_contact_detail_is_found_at_the_end_of_the_longest_name():
    assert clean_names(["a" * 980 + " cy@example.org"], 1000) == ("a" * 980,)


def test_honest_names_with_digits_stay_as_they_are():
    names = ("Player 2024", "R2-D2", "Heron 0a1b2c3d", "Heron 01234567", "Bot 1700000000")
    assert clean_names(names, 32) == names
