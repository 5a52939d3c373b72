"""What the text of a header says about its column."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_LONGEST = 200

# Whole headers, in lower case and without spaces or punctuation. Each kind's likeliest come first.
BARE_NAME = re.compile(r"names?")
PLAIN_NAME = re.compile(
    r"(full|display|your|players?|entrants?|participants?|competitors?|racers?|members?)?names?"
)
_PERSON = re.compile(r"(player|entrant|participant|competitor)s?")
NAME = (
    re.compile(f"{PLAIN_NAME.pattern}|{_PERSON.pattern}"),
    re.compile(r"nickname|username|gamertag|nom|nombre|nome|naam|spieler|teilnehmer|joueur|jugador"),
)
FIRST = re.compile(r"(first|given|fore)names?|first|vorname|prénom")
LAST = re.compile(r"(last|family|sur)name|last|nachname")
SEED = (re.compile(r"seed(s|ing)?"), re.compile(r"seed(ing)?(no|nr|num|number|rank|order|position)|.+seed"))
_OTHER = re.compile(
    r"timestamp|date|time|timezone|id|rank|place|rating|elo|score|points|(club|team|school)(name)?|country|city"
    r"|role|status|paid|notes?|comments?|discord|contact|(your)?(e?mail|phone|mobile|tel)(address|number)?"
)

# Words within a longer header, such as a form's question.
_OWN = (
    "your|the|what|which|full|real|display|preferred|screen|user|nick|game|ingame|gamer|account|profile|public"
    "|short|bracket|player|entrant|participant|competitor|racer|member|attendee|student"
    "|discord|twitch|steam|xbox|lichess|challonge|online|dein|ihr|votre|ton|tu|su|seu|je"
)
_NAME_WORDS = re.compile(
    rf"(^|\b({_OWN})( s)? )(name|nom|nombre|nome|naam)\b(?! of (?!(the )?({_PERSON.pattern})))"
    r"|\b(user|nick|screen|display|spieler|benutzer|spitz)name\b"
    r"|\b(gamer ?tag|player tag|handle|alias|ign|pseudo)$"
    r"|\b(gamertag|(your|discord) handle|call you|be called|who are you)\b|^(racer|attendee|member)$"
)
_FIRST_WORDS = re.compile(r"\b((first|given) name|forename|vorname|prénom)\b")
_LAST_WORDS = re.compile(r"\b((last|family) name|surname|nachname|apellidos?)\b")
_SOMEONE_ELSE = re.compile(
    r"\b(team|club|school|company|parent|guardian|emergency|friend|partner|opponent|referr?\w+|id)s?\b"
)
_CONTACT_WORDS = re.compile(
    r"\b(e?mail|courriel|correo|(tele|cell)?phone|tel|telefon|teléfono|téléphone|mobile|whatsapp|address)\b"
)
_ONLY_NAME_WORDS = re.compile(
    rf"(({_OWN}|is|s|in|first|last) )+((user|nick)?name|handle|(gamer)?tag)|handle"
    r"|names? (and )?(e ?mail|phone)( address| number)?s?"
    r"|(attendee|member|racer|student|guest)s?|person|people|attending|who(( is| s)? (in|coming|playing))?"
)
_SHOWN = r"\b(show|display|public|publish|appear|bracket|leaderboard|standings|prefer)"
_SHOWN_NAME_WORDS = re.compile(
    rf"^(?=.*{_SHOWN}).*(name|handle|alias|tag|\bas)\b|\b(call you|be called|known as|you appear)\b"
)


class Heading:
    """One cell of a header."""

    def __init__(self, text: str) -> None:
        self.text = text
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text[:_LONGEST]))
        words = re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)", " ", spaced.casefold()))
        self._words = " ".join(words)
        self.key = "".join(words)

    def reads(self, wanted: str) -> bool:
        """Whether someone who gave `wanted` meant this text."""
        return _spelling(self.text) == _spelling(wanted)

    @property
    def is_usual_name(self) -> bool:
        return any(kind.fullmatch(self.key) for kind in NAME)

    @property
    def is_name(self) -> bool:
        return self.is_usual_name or self.asks_for_name

    @property
    def is_seed(self) -> bool:
        return any(kind.fullmatch(self.key) for kind in SEED)

    @property
    def is_other(self) -> bool:
        """Whether it is a usual header of a column that holds no names."""
        return self.is_seed or _OTHER.fullmatch(self.key) is not None or self._is_question

    @property
    def is_contact(self) -> bool:
        return bool(_CONTACT_WORDS.search(self._words)) and not self.asks_for_name

    @property
    def asks_for_name(self) -> bool:
        """True for `What is your name?` and `Discord username`, and false for `Team name`."""
        return self._asks_for(_NAME_WORDS) or self.asks_for_first or self.asks_for_last

    @property
    def asks_for_first(self) -> bool:
        return self._asks_for(_FIRST_WORDS)

    @property
    def asks_for_last(self) -> bool:
        return self._asks_for(_LAST_WORDS)

    @property
    def asks_what_to_show(self) -> bool:
        return self._asks_for(_SHOWN_NAME_WORDS)

    @property
    def is_no_person(self) -> bool:
        """Whether it asks for a name so plainly that it is a header even with no other beside it."""
        return bool(_ONLY_NAME_WORDS.fullmatch(self._words)) or (self._is_question and self.asks_for_name)

    @property
    def _is_question(self) -> bool:
        return self.text.rstrip(" *").endswith("?") and " " in self._words

    def _asks_for(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(self._words)) and not _SOMEONE_ELSE.search(self._words)


def _spelling(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", " ".join(text.split())[:_LONGEST]).casefold().split()


def matching(headings: Iterable[tuple[int, Heading]], kinds: Sequence[re.Pattern[str]]) -> list[int]:
    """The columns with the likeliest of these kinds of header."""
    keys = [(column, heading.key) for column, heading in headings]
    for kind in kinds:
        if columns := [column for column, key in keys if kind.fullmatch(key)]:
            return columns
    return []
