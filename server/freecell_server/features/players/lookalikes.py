"""Which names look alike, by the skeletons of Unicode's confusables (UTS #39)."""

import json
import unicodedata
from functools import cache
from importlib.resources import files

from freecell_protocol.text import name_key, visible


def skeletons(name: str) -> list[str]:
    """Two names look alike if they share one of these. They are stored, as an index.

    One is of the name in lower case, and one of the name as it is written, since a capital can look like what
    its small letter does not. That one keeps `L` from `l`, or Ian would pass for Lan.
    """
    written = _skeleton(" ".join(visible(name).split()))
    folded = "".join(each if each == "L" else each.casefold() for each in written)
    return [f"a:{_skeleton(_skeleton(name_key(name)).casefold())}", f"A:{_skeleton(folded)}"]


def _skeleton(text: str) -> str:
    return unicodedata.normalize("NFD", unicodedata.normalize("NFKD", text).translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """The package lists each pair both ways, with direction marks around right-to-left letters."""
    listed = json.loads(files("confusable_homoglyphs").joinpath("confusables.json").read_bytes())
    alike = {_bare(text): [_bare(each["c"]) for each in others] for text, others in listed.items()}
    return {
        ord(text): first
        for text, [first, *more] in alike.items()
        if len(text) == 1 and not more and (len(first) > 1 or len(alike[first]) > 1 or first < text)
    }


def _bare(text: str) -> str:
    return text.replace("\u200e", "")
