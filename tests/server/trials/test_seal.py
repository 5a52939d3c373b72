"""Every route and every socket message, tried against a trial that is open.

Both are taken from what the server has registered, so a new one is walked without being named here. The same
walk after the close must find each secret, which shows that it would have found a leak.
"""

import contextlib
import itertools
import json
import re
import string
from urllib.parse import quote

import pytest
from msgspec import inspect as shape
from websockets.exceptions import ConnectionClosed

from freecell_protocol.codec import decode_to_server
from freecell_protocol.draw import trial_deals
from freecell_protocol.engine import deal
from tests.server.trials.playing import as_player, begin, close, hold, line, win
from tests.support.racing import eventually, play
from tests.support.raw import Raw, http

SEED = "5ec7e7" * 5 + "00"
DEALS = trial_deals(SEED, 2)
CARDS = {"steps", "m", "actions", "move", "verdicts", "piles", "opening", "ghost", "best", "splits"}
"""Fields that hold cards, moves or what is worked out from them, whenever they hold anything."""
ENDS_THINGS = ("forfeit", "leave", "cancel")
SCHEMAS = {"/api/openapi.json", "/api/messages.schema.json"}
"""They name every field, and are the same on every server."""
ENDS_A_TOKEN = ("sign_out", "delete_player")
"""Each is answered with a bare `ok`."""

pytestmark = [
    pytest.mark.parametrize("store_options", ["embedded"], indirect=True),
    pytest.mark.config(message_burst=100_000, message_rate=10_000, address_misses=100_000, daily_deal="off"),
]


def filled(document):
    """The name of each field that holds something, at any depth."""
    if isinstance(document, dict):
        yield from (name for name, value in document.items() if value)
    for part in (
        document.values() if isinstance(document, dict) else document if isinstance(document, list) else ()
    ):
        yield from filled(part)


def secrets_in(document):
    text = repr(document)
    found = CARDS & set(filled(document))
    found |= {"seed"} if SEED in text else set()
    found |= {"deal"} if any(re.search(rf"(?<![\w.]){number}\b", text) for number in DEALS) else set()
    return found | ({"board"} if any(repr(deal(number).piles[0]) in text for number in DEALS) else set())


class Walk:
    def __init__(self, site, trial, races):
        self.site = site
        self.words = {
            "code": [trial.code, *races],
            "name": ["Wren"],
            "player": ["0" * 16],
            "deal": DEALS,
            "rest": [f"/rooms/{races[0]}"],
            "path": ["", f"trials/{trial.code}", *(f"{page}/{races[0]}" for page in site.node.routes.pages)],
        }
        self.fields = {"race": races[0], "name": "Wren", "names": ["Wren"], "seconds": 1}
        self.fields |= {
            "line": {"code": races[0], "n": 1, "at": 1},
            "about": "room",
            "kind": "room",
            "role": "player",
        }
        self.fields |= {
            "password": "",
            "event": f"trial:{trial.code}",
            "repeat": {"first": "2020-01-03T19:30"},
        }

    async def routes(self, token):
        """Each address with what it answered. A parameter of a new name fails here until it has examples."""
        headers = {"Freecell-Token": quote(token)} if token else {}
        for template in self.site.node.routes.handlers.keys() - SCHEMAS:
            template = template.replace(":path", "")
            names = [name for _, name, _, _ in string.Formatter().parse(template) if name]
            for words in itertools.product(*(self.words[name] for name in names)):
                path = template.format(**dict(zip(names, words, strict=True)))
                for query in ("", "?index=1&player=Wren&past=1") if path.startswith("/api/") else ("",):
                    _, heard, body = await http(self.site.url, path + query, **headers)
                    document = json.loads(body) if "json" in heard["Content-Type"] else body.decode()
                    if "deal" in names and isinstance(document, dict):
                        document.pop("deal", None)  # It repeats what it was asked.
                    yield path, document

    def request(self, kind):
        """Its required fields, which name the trial's people and races wherever they can."""
        plain = {shape.IntType: 0, shape.BytesType: b"a", shape.StrType: "a", shape.DictType: {}}

        def simplest(kind):
            return kind.values[0] if isinstance(kind, shape.LiteralType) else plain.get(type(kind), [])

        required = (each for each in shape.type_info(kind).fields if each.required)
        return {each.encode_name: self.fields.get(each.name, simplest(each.type)) for each in required}

    async def messages(self, token):
        """Each socket path with all that was heard on it, having asked everything there."""
        places = itertools.product(self.site.node.sockets.paths, self.words["code"])
        first = {"watch": 0, "join": 1} | dict.fromkeys(ENDS_THINGS, 3)
        tags = sorted(
            decode_to_server.types.keys() - {"hello", "act", *ENDS_A_TOKEN}, key=lambda tag: first.get(tag, 2)
        )
        for path in ("", *(f"/{name}/{code}" for name, code in places)):
            async with Raw(self.site.url, path=f"/ws{path}") as raw:
                await raw.ask("hello", token=token)
                with contextlib.suppress(ConnectionClosed):
                    await raw.send("act", epoch=1, n=1, action="undo")
                    for tag in tags:
                        answer = await raw.ask(tag, **self.request(decode_to_server.types[tag]))
                        assert answer.get("code") != "malformed", answer
                        if tag == "race_ghost" and answer["t"] == "created":
                            raw.seen.append({"ghost": answer["code"]})
                yield path, raw.seen

    async def leaks(self, token, *, sockets=True):
        found = [each async for each in self.routes(token)]
        found += [each async for each in self.messages(token)] if sockets else []
        self.heard = repr(found)
        return {where: secrets for where, document in found if (secrets := secrets_in(document))}


@pytest.fixture
def known_seed(monkeypatch):
    monkeypatch.setattr("freecell_server.features.trials.service.new_seed", lambda: SEED)


@pytest.mark.parametrize("blind", [False, True], ids=["seen", "blind"])
async def test_nothing_of_an_open_trial_reaches_anyone_else(club, site, known_seed, blind):
    trial = await hold(club, deals=2, blind=blind)
    wren = await as_player(club, "Wren", trial)
    won, running = await win(wren), await begin(wren)
    await play(running, line(running.game.board, running.game.rules)[:9])
    walk, stranger = Walk(site, trial, [won.code, running.code]), await club.player("Rook")

    for token in None, stranger.token:
        assert await walk.leaks(token) == {}
        assert ("time_ms" in walk.heard) != blind
    assert await walk.leaks(club.clients["Olga"].token, sockets=False) == {}
    assert ("time_ms" in walk.heard) != blind

    own = {"board", "opening", "piles", "actions"}
    leaks = await walk.leaks(club.clients["Wren"].token)
    assert leaks == {f"/rooms/{won.code}": own, f"/rooms/{running.code}": own}

    await close(site, trial)

    async def is_in_the_records():
        return (await stranger.deal_page(DEALS[0])).total

    await eventually(is_in_the_records)
    after = Walk(site, trial, [won.code])
    found = set().union(*(await after.leaks(stranger.token)).values())
    assert found >= {"seed", "deal", "steps", "actions", "piles", "ghost", "best", "splits"}


async def test_an_organiser_learns_nothing_by_organising(club, site, known_seed):
    trial = await hold(club, deals=2)
    won = await win(await as_player(club, "Wren", trial))
    assert await Walk(site, trial, [won.code]).leaks(club.clients["Olga"].token) == {}
    assert (await trial.read()).phase == "cancelled"
    assert await Walk(site, trial, [won.code]).leaks(None) == {}


async def test_a_blind_trial_shows_a_player_their_own_results_and_no_pace(club, site):
    trial = await hold(club, blind=True)
    await win(trial)
    wren = await as_player(club, "Wren", trial)
    room = await win(wren)
    info = await wren.read()
    assert (await room.pace(), info.standings, info.total, info.players) == ([], [], 0, 2)
    assert (info.own.standing.place, info.own.standing.time_ms, info.own.share) == (
        None,
        room.me.time_ms,
        None,
    )
    assert (await club.clients["Wren"].race(room.code)).standings[0].time_ms == room.me.time_ms
    assert len((await close(site, trial)).standings) == 2
