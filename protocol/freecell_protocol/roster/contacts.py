"""E-mail addresses and phone numbers, which a roster must never publish."""

import re

_LONGEST_SEARCHED = 400
"""More than any name or quotation holds, so the cost of a search is bounded."""

_AT = r"(?:[@\uff20] ?| @ | ?[\[({]at[\])}] ?| at (?=[\w.-]+ dot ))"
_DOT = r"(?:[.\uff0e\u3002]| ?[\[({]dot[\])}] ?| dot )"
_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|icloud)\b(?:,\w+)?"
_EMAIL = rf"(?<![\w.+'%-])[\w.+'%-]++{_AT}(?:(?:[\w-]++{_DOT})+[^\W\d_][\w-]+|{_PROVIDER})"

_DIGIT = r"(?:[ ()./\u2010-\u2015-]{0,3}\d)"
_NO_DATE = r"(?!\d{4}[./-]\d\d?[./-]\d\d?\b|\d\d?[./-]\d\d?[./-]\d{4}\b|(?:19|20)\d\d[/-]20\d\d\b)"
# Digits that hang on a word, as in `wren_1234567`, are part of a nickname unless they are very like a number.
_APART = r"(?<![\w#])(?<!\w[./-])"
_PHONE = (
    rf"(?:(?:\(?\+ ?|{_APART}){_NO_DATE}\(?\d{_DIGIT}{{6,20}}+(?:\ ?(?:x|ext\.?)\ ?\d+)?(?!\w)"
    rf"|(?:(?<!\w)|(?<!\d)(?=0)){_NO_DATE}\d{_DIGIT}{{9,20}}+)"
)
_LABEL = r"(?:\b(?:e-?mail|mailto|tel|phone|mob|mobile|cell|whatsapp)\b[.: ]{1,3})?"
_CONTACT = re.compile(rf"{_LABEL}(?:{_EMAIL}|{_PHONE})", re.IGNORECASE)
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


def name_beside_contact(text: str) -> str | None:
    """`Wren` for `Wren <wren@example.org>`. None unless exactly one piece of other text is left."""
    pieces = [piece for piece in _CONTACT.split(text[:_LONGEST_SEARCHED]) if piece.strip(_AROUND)]
    if len(pieces) != 1 or len(text) > _LONGEST_SEARCHED:
        return None
    name = pieces[0].lstrip(_JOINING + ">)]").rstrip(_JOINING + "<([")
    return name[1:-1] if name[0] == name[-1] == '"' else name
