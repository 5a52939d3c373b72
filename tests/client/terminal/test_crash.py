"""What a bug leaves on the screen, which people paste into reports."""

import pytest

from freecell_client import Client
from freecell_client.terminal.app import RaceApp


async def test_a_crash_shows_its_traceback_without_local_variables(server, capsys):
    async def fail(token):
        raise ValueError("a bug")

    async def crash():
        async with app.run_test() as pilot:
            app.call_later(fail, app.session.client.token)
            await pilot.pause()

    app = RaceApp(Client(server.url, token="hunter" + "2" * 30))
    with pytest.raises(ValueError, match="a bug"):
        await crash()
    shown = capsys.readouterr().err
    assert ("ValueError: a bug" in shown, "hunter2" in shown) == (True, False)
