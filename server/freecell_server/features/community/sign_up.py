"""Sign-up by invitation. An invitation is a record, named after its code's hash, of the uses left."""

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.codes import hash_typed_code
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Delete, Expire, Put, Write

from .service import Community


def invitation_key(code: str) -> str:
    return f"sign-up:{hash_typed_code(code).hex()}"


def invitation(code: str, uses: int, seconds: int) -> list[Write]:
    return [Put(invitation_key(code), b"%d" % uses), Expire(invitation_key(code), seconds * 1000)]


async def admit(runtime: Runtime, community: Community, commit: Commit, code: str | None) -> None:
    if (await community.read()).settings.sign_up == "open":
        return
    if code is None:
        raise Refusal(
            ErrorCode.NEEDS_INVITATION, "a new name needs an invitation here; ask a moderator for one"
        )
    [found] = await runtime.store.get([key := invitation_key(code)])
    if found is None:
        advice = "that invitation is wrong, used up or out of date; ask a moderator for another"
        raise Refusal(ErrorCode.NEEDS_INVITATION, advice)
    left = int(found.value) - 1
    commit.versions[key] = found.version
    commit.writes.append(Put(key, b"%d" % left) if left else Delete(key))
