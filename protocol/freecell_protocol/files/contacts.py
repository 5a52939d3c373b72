"""E-mail addresses, phone numbers and links, which a roster must never publish."""

import re

from ..errors import ErrorCode, Refusal

_LONGEST_SEARCHED = 1000
"""As much as any name or quotation holds, so the cost of a search is bounded."""

_AT = r"(?:[@\uff20] ?| @ | ?[\[({]at[\])}] ?| at (?=[\w.-]+ dot ))"
_DOT = r"(?:[.\uff0e\u3002]| ?[\[({]dot[\])}] ?| dot )"
_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|icloud)\b(?:,\w+)?"
_EMAIL = rf"(?<![\w.+'%-])[\w.+'%-]++{_AT}(?:(?:[\w-]++{_DOT})+[^\W\d_][\w-]+|{_PROVIDER})"

# Without a path or a scheme, `chess.com` and `j.doe` cannot be told from nicknames.
_LINK = r"""(?<![\w.-])(?:https?://|www\.|(?:[\w-]++\.)+(?:com|me|(?-i:[a-z]{2,6}))/)[^\s,;|<>()\[\]"]++"""

# Any mark can group the digits, but for those that part cells or begin another number.
_DIGIT = r"(?:(?:[^\w,;:|\t+#]|_){0,3}\d)"
_NO_DATE = r"(?!\d{4}[./_-]\d\d?[./_-]\d\d?\b|\d\d?[./_-]\d\d?[./_-]\d{4}\b|(?:19|20)\d\d[/_-]20\d\d\b)"
# Digits that hang on a word, as in `wren_1234567`, are part of a nickname unless they are very like a number.
_APART = r"(?<![\w#])(?<!\w[./-])"
_PHONE = (
    rf"(?:(?:\(?\+ ?|{_APART}){_NO_DATE}\(?\d{_DIGIT}{{6,20}}+(?:\ ?(?:x|ext\.?)\ ?\d+)?(?!\w)"
    rf"|(?:_|(?<!\w)|(?<!\d)(?=0)){_NO_DATE}\d{_DIGIT}{{9,20}}+)"
)
_LABEL = r"(?:\b(?:e-?mail|mailto|tel|phone|mob|mobile|cell|whatsapp)\b[.: ]{1,3})?"
_CONTACT = re.compile(rf"{_LABEL}(?:{_EMAIL}|{_LINK}|{_PHONE})", re.IGNORECASE)
_JOINING = " \t,;:|/-\u2013\u2014"
_AROUND = _JOINING + "<>()[]\"'."
_GAP = f"[{re.escape(_AROUND)}]*+"
_ONLY_CONTACTS = re.compile(rf"(?>{_GAP}{_CONTACT.pattern}){{1,4}}{_GAP}", re.IGNORECASE)


def has_contact(text: str) -> bool:
    return _CONTACT.search(text[:_LONGEST_SEARCHED]) is not None


def is_contact(text: str) -> bool:
    """Whether it holds contact details and nothing else."""
    return _ONLY_CONTACTS.fullmatch(text[:_LONGEST_SEARCHED]) is not None


def masked(text: str) -> str:
    """The start of `text`, fit to be quoted."""
    return _CONTACT.sub("[contact]", text[:_LONGEST_SEARCHED])


def given_name(text: str) -> str:
    """As `without_contact`, for a name that was given as such. Programs put plain numbers in theirs."""
    is_plain = all(map(str.isdecimal, _CONTACT.findall(text[:_LONGEST_SEARCHED])))
    return text if is_plain else without_contact(text)


def without_contact(text: str) -> str:
    """`Wren` for `Wren <wren@example.org>`. Raises a Refusal that quotes nothing, unless one name is left."""
    text = " ".join(text.split())
    if not has_contact(text):
        return text
    pieces = [piece for piece in _CONTACT.split(text[:_LONGEST_SEARCHED]) if piece.strip(_AROUND)]
    if len(pieces) == 1 and len(text) <= _LONGEST_SEARCHED:
        name = pieces[0].lstrip(_JOINING + ">)]").rstrip(_JOINING + "<([")
        if not has_contact(name):
            return name[1:-1] if name[0] == name[-1] == '"' else name
    why = "it holds an e-mail address, a phone number or a link, which everyone would see; give only a name"
    raise Refusal(ErrorCode.BAD_NAME, why)
