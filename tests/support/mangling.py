"""Damaging sample files at random, for the readers' fuzz tests."""

from collections.abc import Sequence
from random import Random

_ODD = [*"\n\r\t\0\"',;|:#-.v01 ", "\x1b", "\u2028", "\u0663", "²", "İ", "\ufeff", "9" * 5000, "sep=", "name"]


def mangled(chance: Random, samples: Sequence[bytes]) -> bytes:
    data = bytearray(chance.choice(samples))
    for _ in range(chance.randint(1, 4)):
        other = chance.choice(samples)
        start, at = chance.randrange(len(other)), chance.randint(0, len(data))
        pieces = [b"", chance.randbytes(1), other[start : start + 20], chance.choice(_ODD).encode()]
        data[at : at + chance.choice([0, 0, 1, 8])] = chance.choice([*pieces, pieces[-1]])
    return bytes(data)
