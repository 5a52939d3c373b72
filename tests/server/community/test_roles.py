"""Every role against every request and route. One that the server has and these tables lack fails here."""

import json
from urllib.parse import quote

import pytest
from msgspec import inspect as shape

from freecell_client import Repeat
from freecell_protocol import to_server as msg
from freecell_protocol.codec import decode_to_server
from tests.support.raw import Raw, http

ROLES = ("nobody", "player", "trusted", "host", "moderator", "owner")
"""`host` is a player who has a seat in the room and hosts it, and has created and entered each event."""

ANYONE = set(ROLES)
PLAYERS = ANYONE - {"nobody"}
HOST, MODERATORS, OWNER = {"host"}, {"moderator", "owner"}, {"owner"}

# By socket path. Within one, they are sent in this order.
REQUESTS = {
    "": [
        (ANYONE, "ping list read_roster sign_in pair"),
        (PLAYERS, "create race_ghost create_tournament create_trial quick online prefer answer_invitation"),
        (PLAYERS, "set_password pairing sign_out change_name delete_player block dismiss report"),
        (MODERATORS, "hide_line mute ban rename_player recover unlist call_off void_race void_player"),
        (MODERATORS, "close_report invite_newcomers set_sign_up undo"),
        (OWNER, "set_role set_community add_webhook remove_webhook try_webhook"),
        (HOST, "run_again create_schedule edit_schedule change_date edit_season"),
        (PLAYERS, "create_season"),
    ],
    "rooms": [
        (ANYONE, "watch analyse"),
        (PLAYERS, "say pace rematch"),
        (HOST, "ready hint forfeit invite_racer add_bot remove disqualify start cancel leave"),
        (PLAYERS, "join"),
    ],
    "tournaments": [
        (ANYONE, "follow check_key chat"),
        (PLAYERS, "say"),
        (HOST, "edit add_entrants claims reissue open_check_in reseed pause extend drop dropped reinstate"),
        (HOST, "amend appoint invite describe start check_in release withdraw"),
        (PLAYERS, "enter"),
        (HOST, "cancel"),
    ],
    "trials": [
        (ANYONE, "chat"),
        (PLAYERS, "attempt say"),
        (HOST, "describe extend invite appoint disqualify_player grant_try cancel"),
    ],
}
BEFORE_ANY_ROLE = {"hello", "act"}
"""An action is no request, and only a connection that holds a seat has any use for one."""

ROUTES = [
    (ANYONE, "/healthz /readyz /metrics /ws /ws/{rest:path} /api/{path:path} /{path:path}"),
    (
        ANYONE,
        "/api/server /api/community /api/rooms /api/online /api/leaderboard /api/deals/{deal} /api/daily",
    ),
    (ANYONE, "/api/players/{name} /api/players/{name}/best /api/players/{name}/rivals"),
    (ANYONE, "/api/races/{code} /api/races/{code}/qr.svg /api/races/{code}/analysis"),
    (ANYONE, "/api/races/{code}/replay /api/races/{code}/moves.txt"),
    (ANYONE, "/api/tournaments /api/tournaments/{code} /api/tournaments/{code}/qr.svg"),
    (ANYONE, "/api/tournaments/{code}/live /api/tournaments/{code}/standings.csv"),
    (ANYONE, "/api/tournaments/{code}/matches.csv"),
    (ANYONE, "/api/trials /api/trials/{code} /api/trials/{code}/standings.csv /api/trials/{code}/qr.svg"),
    (ANYONE, "/api/tournaments/{code}/links /api/trials/{code}/links /api/players/{name}/events"),
    (ANYONE, "/api/tournaments/{code}/calendar.ics /api/trials/{code}/calendar.ics /api/calendar.ics"),
    (ANYONE, "/api/events /api/schedules/{code} /api/seasons /api/seasons/{code}"),
    (ANYONE, "/api/seasons/{code}/table.csv /api/results /api/openapi.json /api/messages.schema.json"),
    (PLAYERS, "/api/me /api/me/account /api/me/export /api/me/organised"),
    (OWNER, "/api/webhooks"),
    (MODERATORS, "/api/moderation/reports /api/moderation/log"),
    (MODERATORS, "/api/moderation/races/{code} /api/moderation/players/{player}"),
]
DENIED = {"no_name", "not_moderator", "not_host", "not_organiser", "not_seated", "not_entered"}
FIELDS = {
    "line": {"code": "A", "n": 1, "at": 1},
    "about": "player",
    "kind": "room",
    "role": "player",
    "seconds": 1,
    "sign_up": "open",
}
CHOSEN = {
    "add_webhook": {"url": "http://127.0.0.1:1/"},
    "change_name": {"name": ""},
    "sign_out": {"device": "another"},
    "close_report": {"report": "a"},
}

pytestmark = pytest.mark.config(message_burst=100_000)


def rows(table):
    return [(allowed, name) for allowed, names in table for name in names.split()]


def request(tag):
    """With its required fields, which name nothing, so that nobody is harmed."""
    plain = {
        shape.IntType: 9,
        shape.BytesType: b"a",
        shape.StrType: "a",
        shape.DictType: {},
        shape.UnionType: None,
    }
    required = (each for each in shape.type_info(decode_to_server.types[tag]).fields if each.required)
    return {each.name: FIELDS.get(each.name, plain.get(type(each.type), [])) for each in required}


@pytest.fixture
async def tokens(club, staff):
    trusted = await club.player("Tern")
    await staff.rule(msg.SetRole, trusted.player.id, "trusted")
    clients = await club.player("Wren"), trusted, await club.player("Heron"), staff.moderator, staff.owner
    return dict(zip(ROLES, [None, *(each.token for each in clients)], strict=True))


def test_the_tables_have_every_request_and_route(server):
    sockets = server._node.sockets
    served = {"": sockets, **sockets.paths}
    served = {path: {kind.__struct_config__.tag for kind in each.registered} for path, each in served.items()}
    served[""].add("ping")
    assert {path: {tag for _, tag in rows(table)} for path, table in REQUESTS.items()} == served
    assert set().union(BEFORE_ANY_ROLE, *served.values()) == decode_to_server.types.keys()
    assert {route for _, route in rows(ROUTES)} == server._node.routes.handlers.keys()


@pytest.mark.parametrize("role", ROLES)
async def test_each_role_is_refused_just_what_the_tables_say(club, tokens, role):
    host, wrong = club.clients["Heron"], []
    [room] = await club.room("Heron", start="host")
    cup = await host.follow((await host.create_tournament()).code)
    await cup.enter()
    codes = {"rooms": room.code, "tournaments": cup.code, "trials": (await host.create_trial()).code}
    event, repeat = f"tournament:{cup.code}", {"first": "2020-01-03T19:30"}
    codes["schedules"] = (await host.events.create_schedule(event, Repeat(**repeat, lead=1))).code
    codes["seasons"] = (await host.events.create_season()).code
    chosen = CHOSEN | {"run_again": {"event": event}, "create_schedule": {"event": event, "repeat": repeat}}
    chosen |= {tag: {"code": codes["schedules"]} for tag in ("edit_schedule", "change_date")}
    chosen["edit_season"] = {"code": codes["seasons"]}
    for path, table in REQUESTS.items():
        async with Raw(club.url, path=f"/ws/{path}/{codes[path]}" if path else "/ws") as raw:
            await raw.ask("hello", token=tokens[role])
            for allowed, tag in rows(table):
                answer = await raw.ask(tag, **request(tag) | chosen.get(tag, {}))
                assert answer.get("code") not in ("malformed", "unexpected", "internal"), (tag, answer)
                if (answer.get("code") not in DENIED) != (role in allowed):
                    wrong.append((path, tag, answer))
    words = {"name": "Wren", "deal": 1, "player": host.player.id, "path": "", "rest": ""}
    headers = {"Freecell_Token": quote(tokens[role])} if tokens[role] else {}
    for allowed, route in rows(ROUTES):
        code = next((code for kind, code in codes.items() if f"/{kind}/" in route), room.code)
        status, _, body = await http(
            club.url, route.replace(":path", "").format(code=code, **words), **headers
        )
        if (status != 403) != (role in allowed):
            wrong.append((route, status, body))
    assert wrong == []


async def test_a_read_with_a_banned_or_erased_players_token_is_forbidden(club, staff):
    troll, wren = await club.player("Troll"), await club.player("Wren")
    await staff.act(msg.Ban, troll.player.id)
    await wren.account.delete("Wren")
    for client, code in (troll, "banned"), (wren, "bad_token"):
        status, _, body = await http(club.url, "/api/me", Freecell_Token=quote(client.token))
        assert (status, json.loads(body)["error"]) == (403, code)
