"""Webhooks, with receivers on loopback."""

import pytest
import structlog
from standardwebhooks import Webhook

from freecell_protocol import to_server as msg
from tests.server.community.staff import staffed
from tests.server.events.holding import create, held, play_out, rule
from tests.server.trials.playing import as_player, close, hold, refused, win
from tests.support.racing import comes_to, eventually, play, solution
from tests.support.receiver import Receiver

SECRET = "whsec_" + "A" * 32


@pytest.fixture
async def receiver(monkeypatch):
    monkeypatch.setattr("freecell_server.features.announcements.delivery._FIRST_WAIT_MS", 10)
    async with Receiver() as made:
        yield made


def types(announcements):
    return [each["type"] for each in announcements]


async def test_listed_events_are_announced_signed_and_in_order_and_nothing_sealed_is(club, site, receiver):
    await site.down_for(0, webhook_url=receiver.url, webhook_secret=SECRET, daily_deal="off")
    await held(club, "Wren", "Rook", public=False)
    cup = await create(club, "Wren", "Rook", name="Cup")
    await cup.open_check_in()
    for each in cup.info.standings:
        await cup.check_in(each.entrant)
    await play_out(cup)
    finished = (await receiver.until(4))[-1]["data"]
    assert (finished["tournament"], finished["champion"], finished["url"]) == (
        cup.code,
        "Rook",
        f"{site.url}/t/{cup.code}",
    )
    await rule(cup, "W1-1", "Wren")
    trial = await hold(club)
    await win(await as_player(club, "Wren", trial))
    assert (await receiver.until(7))[-1]["data"]["standings"] == []
    await close(site, trial)
    heard = await eventually(lambda: "trial.closed" in types(receiver.taken) and receiver.taken)
    assert types(heard)[:8] == [
        *(f"tournament.{each}" for each in ("created", "check_in", "started", "finished", "corrected")),
        *("trial.created", "trial.started", "trial.closed"),
    ]
    assert (heard[4]["data"]["champion"], heard[7]["data"]["champion"]) == ("Wren", "Wren")
    assert Webhook(SECRET).verify(*receiver.requests[0][1::-1]) == heard[0]


async def test_a_failing_receiver_gets_the_same_id_again_after_a_restart_and_slows_no_race(
    club, site, receiver
):
    staff = await staffed(site.node, club)
    hook = await staff.owner.events.add_webhook(f"{receiver.url}/a-secret-path")
    receiver.status = 503
    assert "503" in await refused(staff.owner.events.try_webhook(hook), "not_allowed")
    receiver.answers = [500, 429, None]
    with structlog.testing.capture_logs() as logged:
        await create(club)
        await eventually(lambda: len(receiver.requests) == 4)
    [room] = await club.race("Wren")
    await play(room, solution())
    [shown] = (await staff.owner.events.webhooks()).webhooks
    assert (shown.waiting, [cause for _, cause in shown.failures]) == (
        1,
        ["it answered 429", "it answered 500"],
    )
    assert ("a webhook failed" in repr(logged), "a-secret-path" in repr([shown, logged])) == (True, False)
    receiver.status = 204
    await site.down_for(0)
    assert types(await receiver.until(1)) == ["tournament.created"]
    assert len({each.headers["webhook-id"] for each in receiver.requests[1:]}) == 1
    await staff.owner.events.remove_webhook(hook)
    assert (await staff.owner.events.webhooks()).webhooks == []


async def test_the_backlog_is_bounded_and_a_message_that_is_never_taken_holds_up_no_other(
    club, site, receiver, monkeypatch
):
    monkeypatch.setattr("freecell_server.features.announcements.outbox.BACKLOG", 2)
    staff = await staffed(site.node, club)
    await staff.owner.events.add_webhook(receiver.url)
    receiver.status = 503
    for number in range(5):
        await create(club, name=f"Cup {number}")

    async def counts():
        [shown] = (await staff.owner.events.webhooks()).webhooks
        return shown.waiting, shown.dropped

    assert await counts() == (2, 3)
    receiver.status = 400
    await site.down_for(0)
    await comes_to(counts, (0, 5))
    receiver.status = 204
    await create(club, name="Cup 5")
    assert [each["data"]["name"] for each in await receiver.until(1)] == ["Cup 5"]


async def test_discord_gets_readable_messages_that_ping_nobody(club, site, receiver):
    await site.down_for(0, webhook_url=f"{receiver.url}/api/webhooks/123/abc-DEF")
    await held(club, "@everyone", "<@123> **x**", name="[free](https://evil.example) @here")
    finished = (await receiver.until(3))[-1]
    assert finished["allowed_mentions"] == {"parse": []}
    assert finished["content"].replace("\u2060", "").splitlines()[:3] == [
        r"**\[free\]\(https://evil.example\) @here** has finished.",
        r"1\. @everyone",
        r"2\. \<@123\> \*\*x\*\*",
    ]
    assert [text for text in ("@everyone", "@here", "https://evil") if text in finished["content"]] == []


@pytest.mark.parametrize(
    "public", [{"public_url": "https://race.example"}, {"trusted_proxies": ("127.0.0.1",)}]
)
async def test_on_a_public_server_the_owner_cannot_reach_its_own_network(club, site, receiver, public):
    await site.down_for(0, **public, webhook_url=f"{receiver.url}/operators")
    events = (await staffed(site.node, club)).owner.events
    [operators] = (await events.webhooks()).webhooks
    await events.try_webhook(operators.id)
    await refused(events.remove_webhook(operators.id), "not_allowed")
    await refused(events.add_webhook("file:///etc/passwd"), "malformed")
    for url in receiver.url, receiver.url.replace("127.0.0.1", "localhost"):
        assert "private" in await refused(events.try_webhook(await events.add_webhook(url)), "not_allowed")
    assert types(receiver.taken) == ["test"]
    await site.down_for(0, private_webhooks="on", webhook_url=None)
    for hook in (hooks := (await events.webhooks()).webhooks):
        await events.try_webhook(hook.id)
    assert (len(hooks), len(receiver.taken)) == (2, 3)


async def test_with_webhooks_off_nothing_is_sent_and_nothing_is_lost(club, site, receiver):
    await site.down_for(0, webhooks="off")
    events = (await staffed(site.node, club)).owner.events
    hook = await events.add_webhook(receiver.url)
    await create(club, name="Cup")

    async def has_failed():
        return (await events.webhooks()).webhooks[0].failures

    assert "--webhooks off" in (await eventually(has_failed))[0][1]
    assert "--webhooks off" in await refused(events.try_webhook(hook), "not_allowed")
    assert receiver.taken == []
    await site.down_for(0, webhooks="on")
    assert types(await receiver.until(1)) == ["tournament.created"]


async def test_a_node_that_removes_the_operators_webhook_says_what_was_unsent(club, site, receiver):
    receiver.status = 503
    await site.down_for(0, webhook_url=receiver.url, daily_deal="off")
    await create(club, name="Cup")
    with structlog.testing.capture_logs() as logged:
        await site.down_for(0, webhook_url=None)
    assert [each["unsent"] for each in logged if "--webhook-url" in each["event"]] == [1]


async def test_an_event_that_a_moderator_has_unlisted_is_not_announced_late(club, site, receiver):
    staff = await staffed(site.node, club)
    await staff.owner.events.add_webhook(receiver.url)
    receiver.status = 503
    await staff.act(msg.Unlist, "tournament", (await create(club, name="Rude")).code)
    await site.stop()
    receiver.status = 204
    await site.start()
    await create(club, name="Cup")
    assert [each["data"]["name"] for each in await receiver.until(1)] == ["Cup"]
