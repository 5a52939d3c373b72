"""Text for people: what makes a name, when two are the same, what is safe to show, and how a time reads."""

import re
import unicodedata

from .errors import ErrorCode, Refusal

# Emoji sequences and several scripts need the two joiners. Other format characters hide or reorder text.
_JOINERS = "\u200c\u200d"
_INVISIBLE = _JOINERS + "\u034f\u17b4\u17b5"
# Letters and symbols that draw as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
_LONGEST_RAW = 1000
_FLAGS = re.compile(
    "|".join(
        f"(?<=\U0001f3f4){''.join(chr(0xE0000 + ord(letter)) for letter in region)}\U000e007f"
        for region in ("gbeng", "gbsct", "gbwls")
    )
)
"""The invisible letters that make a black flag that of England, Scotland or Wales."""
_FOR_EMOJI = range(0x1F300, 0x1FB00)
"""Unicode fills the gaps here with pictures, which have no case and no other form."""
_UNSHOWABLE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def plain(text: str) -> str:
    """`text` on one line, without escape codes, direction overrides or other control characters."""
    return " ".join("".join(c for c in text if c.isspace() or _is_showable(c)).split())


def plain_lines(text: str) -> str:
    """`text` with each line made plain, and at most one empty line in a row."""
    return re.sub("\n{3,}", "\n\n", "\n".join(map(plain, text.splitlines()))).strip()


def duration(seconds: int) -> str:
    """In the largest unit that is exact, such as `90 minutes`."""
    units = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
    return next(counted(seconds // size, unit) for unit, size in units.items() if seconds % size == 0)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _is_showable(character: str) -> bool:
    return character in _JOINERS or unicodedata.category(character) not in _UNSHOWABLE


def clean_name(name: str, longest: int) -> str:
    """The name as it is stored and shown. Raises a Refusal that says what is wrong with it."""
    name = " ".join(name.split())
    # Normalising takes quadratic time on a pile of accents, and never makes a name this much shorter.
    if len(name) <= _LONGEST_RAW:
        name = unicodedata.normalize("NFC", name)
    if len(name) > longest:
        raise Refusal(ErrorCode.BAD_NAME, f"a name has at most {longest} characters; this has {len(name)}")
    for character in _FLAGS.sub("", name):
        # A code point that is unassigned today could compare differently under a later Unicode.
        unassigned = unicodedata.category(character) in ("Cn", "Co") and ord(character) not in _FOR_EMOJI
        if unassigned or character in _BLANKS or not _is_showable(character):
            raise Refusal(ErrorCode.BAD_NAME, f"a name cannot hold the character U+{ord(character):04X}")
    if not any(
        unicodedata.category(character)[0] in "LNS" or ord(character) in _FOR_EMOJI for character in name
    ):
        raise Refusal(ErrorCode.BAD_NAME, "a name needs a letter, a digit or a symbol")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode form, spacing or invisible characters."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", visible(name)).casefold())
    return " ".join(folded.split())


def visible(name: str) -> str:
    return "".join(character for character in name[:_LONGEST_RAW] if not _is_invisible(character))


def _is_invisible(character: str) -> bool:
    return character in _INVISIBLE or "VARIATION SELECTOR" in unicodedata.name(character, "")


def clock(ms: int, *, tenths: bool = True) -> str:
    """`1:07.4`, or `1:02:07.4` past an hour."""
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    text = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{text}.{max(0, ms) % 1000 // 100}" if tenths else text
