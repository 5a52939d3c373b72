"""The API's description and the socket's schema, held against real answers, and the feed of results."""

import base64
import json
from urllib.parse import quote

import jsonschema
import msgspec

from freecell_client import Repeat
from freecell_protocol import to_server as msg
from freecell_protocol.codec import decode_to_client, decode_to_server
from tests.compatibility.record import FIXTURES
from tests.server.community.staff import rated_race, staffed
from tests.server.events.holding import create, reference
from tests.server.test_tournaments import start_game
from tests.server.trials.playing import as_player, close, finish, hold, refused, win
from tests.support.racing import comes_to
from tests.support.raw import Raw, http
from tests.support.receiver import Receiver


def check(document, schema, answer):
    """Strictly: an answer may hold no field that its schema lacks."""

    def closed(part):
        if not isinstance(part, dict):
            return [*map(closed, part)] if isinstance(part, list) else part
        is_object = part.get("type") == "object" and "title" in part
        return {name: closed(value) for name, value in part.items()} | (
            {"additionalProperties": False} if is_object else {}
        )

    jsonschema.Draft202012Validator(closed(document) | schema).validate(answer)


async def test_every_route_is_described_and_answers_as_it_is_described(club, site):
    staff = await staffed(site.node, club)
    async with Receiver() as receiver:
        await staff.owner.events.try_webhook(await staff.owner.events.add_webhook(receiver.url))
        race, trial = await rated_race(club, "Wren", "Rook"), await hold(club)
        await win(await as_player(club, "Wren", trial))
        cup, olga = await create(club, "Wren", "Rook"), club.clients["Olga"]
        await cup.start()
        await finish(
            (await start_game(club, *[await club.clients[it].follow(cup.code) for it in ("Wren", "Rook")]))[0]
        )
        announced = await receiver.until(6)
    await club.clients["Rook"].report("room", "too good", code=race)
    codes = {"races": race, "trials": trial.code, "tournaments": cup.code}
    codes["seasons"] = (await olga.events.create_season(None, [reference(cup)])).code
    codes["schedules"] = (
        await olga.events.create_schedule(reference(cup), Repeat(first="2020-01-03T19:30"))
    ).code

    document = json.loads((await http(site.url, "/api/openapi.json"))[2])
    routes = {path for path in site.node.routes.handlers if path.startswith("/api/") and ":path" not in path}
    assert document["paths"].keys() == routes
    for route, described in document["paths"].items():
        code = next((code for kind, code in codes.items() if f"/{kind}/" in route), "")
        path = route.format(code=code, name="Wren", deal=1, player=club.clients["Wren"].player.id)
        status, headers, body = await http(site.url, path, Freecell_Token=quote(staff.owner.token))
        [(media, content)] = described["get"]["responses"]["200"]["content"].items()
        assert (route, status, headers["Content-Type"].partition(";")[0]) == (route, 200, media)
        check(document, content["schema"], json.loads(body) if media == "application/json" else body.decode())
        assert ((await http(site.url, path))[0] == 403) == (described["get"]["security"] == [{"token": []}])
        for each in (it["name"] for it in described["get"]["parameters"] if it["in"] == "query"):
            status, _, body = await http(
                site.url, f"{path}?{each}=x", Freecell_Token=quote(staff.owner.token)
            )
            assert (route, each, status in (400, 404)) == (route, each, True)
            check(document, {"$ref": "#/components/schemas/Problem"}, json.loads(body))
    for each in announced:
        check(document, {"$ref": "#/components/schemas/Announcement"}, each)


async def test_real_messages_fit_the_schema(club, site):
    def as_json(message):
        return json.loads(json.dumps(message, default=lambda data: base64.b64encode(data).decode()))

    schema = json.loads((await http(site.url, "/api/messages.schema.json"))[2])
    jsonschema.Draft202012Validator.check_schema(schema)
    counts = [len(schema["$defs"][each]["oneOf"]) for each in ("to_server", "to_client")]
    assert counts == [len(decode_to_server.types), len(decode_to_client.types)]
    wren, _ = await club.race("Wren", "Rook")
    cup = await create(club, "Wren", "Rook", "Lark", "Tern", groups=2)
    async with Raw(site.url, wren.code) as watcher, Raw(site.url, tournament=cup.code) as follower:
        await watcher.enter("watch")
        await follower.enter("follow", compact=True)
        await wren.say("hello")
        await cup.start()
        await wren.forfeit()
        await watcher.expect("racer")
        await follower.expect("tournament_patch")
    steps = json.loads((FIXTURES / "conversation-1.json").read_text())
    sent = [msgspec.msgpack.decode(bytes.fromhex(step["sent"])) for step in steps if "sent" in step]
    for direction, messages in ("to_client", watcher.seen + follower.seen), ("to_server", sent):
        lists = {"type": "array", "items": {"$ref": f"#/$defs/{direction}"}}
        check({"$defs": schema["$defs"]}, lists, as_json(messages))
    assert not jsonschema.Draft202012Validator(schema).is_valid({"t": "say"})


async def test_a_reader_with_a_cursor_misses_no_public_result_and_sees_no_other(club, site):
    staff, reader = await staffed(site.node, club), await club.player(None)
    empty = await reader.results()
    assert (empty.results, empty.more) == ([], False)
    first = await rated_race(club, "Wren", "Rook")
    [private] = await club.race("Wren", public=False)
    await private.forfeit()
    listed, unlisted = await hold(club), await hold(club, public=False)
    sealed = await win(await as_player(club, "Wren", listed))
    await win(await as_player(club, "Wren", unlisted))
    second, cursor, seen = await rated_race(club, "Rook", "Wren"), empty.cursor, []

    async def read_on():
        nonlocal cursor
        page = json.loads((await http(site.url, f"/api/results?limit=1&after={cursor}"))[2])
        seen.extend(
            (each["race"], each["ruling"], [it["name"] for it in each["standings"]])
            for each in page["results"]
        )
        cursor = page["cursor"]
        return seen

    expected = [(first, None, ["Wren", "Rook"]), (second, None, ["Rook", "Wren"])]
    await comes_to(read_on, expected)
    await close(site, listed)
    await comes_to(read_on, expected := [*expected, (sealed.code, None, ["Wren"])])
    await staff.act(msg.VoidRace, first)
    await comes_to(read_on, [*expected, (first, "voided", [])])
    assert {each.race for each in (await reader.results()).results} == {first, second, sealed.code}
    assert len((await reader.results(cursor.partition("-")[0] + "-00")).results) == 4
    await refused(reader.results("latest"), "malformed")
