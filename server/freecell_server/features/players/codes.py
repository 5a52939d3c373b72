"""Making secrets: long ones for programs to keep, and short ones that people may type."""

import secrets

from .stored import hash_secret

# No vowels, so that a code spells no word, and nothing that is misread: 0 O, 1 I L, 2 Z, 5 S.
_LETTERS = "BCDFGHJKMNPQRTVWXY346789"


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def letters(count: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(count))


def new_typed_code(groups: int) -> str:
    """Such as `K7QX-4MBD`. Each group is 18 bits."""
    return "-".join(letters(4) for _ in range(groups))


def hash_typed_code(typed: str) -> bytes:
    return hash_secret("".join(filter(str.isalnum, typed)).upper())
