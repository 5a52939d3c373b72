"""Where reports wait, by when they were made."""

from freecell_protocol.community import Role

FOR_MODERATORS = "reports"
FOR_THE_OWNER = "reports:of-moderators"
"""No moderator reads what is said of one, or could act on it."""


def queues_of(role: Role) -> tuple[str, ...]:
    return {"owner": (FOR_THE_OWNER, FOR_MODERATORS), "moderator": (FOR_MODERATORS,)}.get(role, ())
