"""Sign-up by invitation. An invitation is a record, named after its code's hash."""

import msgspec
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.codes import hash_typed_code
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Delete, Expire, Put, Write

from .service import Community


class _Invitation(msgspec.Struct, frozen=True):
    uses_left: int
    maker: str
    """A moderator's id, or empty for the operator."""


def invitation_key(code: str) -> str:
    return f"sign-up:{hash_typed_code(code).hex()}"


def invitation(code: str, uses: int, seconds: int, maker: str) -> list[Write]:
    key = invitation_key(code)
    return [Put(key, msgspec.msgpack.encode(_Invitation(uses, maker))), Expire(key, seconds * 1000)]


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
    held = msgspec.msgpack.decode(found.value, type=_Invitation)
    if held.maker and not await community.is_serving(held.maker):
        advice = "whoever made that invitation no longer moderates here; ask a moderator for another"
        raise Refusal(ErrorCode.NEEDS_INVITATION, advice)
    rest = replace(held, uses_left=held.uses_left - 1)
    commit.versions[key] = found.version
    commit.writes.append(Put(key, msgspec.msgpack.encode(rest)) if rest.uses_left else Delete(key))
