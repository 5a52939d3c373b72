import unicodedata

import pytest

from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import room_code
from freecell_protocol.roster import read_roster
from freecell_protocol.text import clean_name, name_key, plain


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Wren", "wREN"),
        ("Caf\u00e9", "cafe\u0301"),
        ("Stra\u00dfe", "STRASSE"),
        ("Wren", "\uff37\uff52\uff45\uff4e"),
        ("Wren", "\U0001d416ren"),
        ("Wren", "Wr\u200den\ufe0f"),
        ("Red  kite", " red\u00a0kite "),
    ],
)
def test_names_that_differ_only_in_case_or_form_are_the_same(one, other):
    assert name_key(clean_name(one, 32)) == name_key(clean_name(other, 32))


def test_an_accent_makes_another_name():
    assert name_key("Cafe") != name_key("Caf\u00e9")


@pytest.mark.parametrize(
    "name", ["", "  ", "..", "x" * 33, "a\x1b[2J", "a\u202eb", "\u3164", "\u200d", "a\x00"]
)
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(Refusal) as refusal:
        clean_name(name, 32)
    assert refusal.value.code == "bad_name"


@pytest.mark.parametrize("name", ["\u9df2", "\U0001f426", "<b>[red]", "=1+1", "x" * 32])
def test_any_script_or_symbol_is_a_name(name):
    assert clean_name(name, 32) == name


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text + "\x7f")


@pytest.mark.parametrize(
    "emoji", ["\U0001f1e9\U0001f1ea", "\U0001f3f4" + tags("gbsct"), "\U0001fabf", "\U0001fae9"]
)
def test_flags_and_emoji_newer_than_this_python_are_names(emoji):
    assert [clean_name(name, 32) for name in (emoji, f"Wren {emoji}")] == [emoji, f"Wren {emoji}"]


@pytest.mark.parametrize("name", ["Wren" + tags("gbsct"), "\U0001f3f4" + tags("hidden"), "Wren\u0378"])
def test_invisible_letters_outside_a_flag_and_other_unassigned_characters_are_not(name):
    with pytest.raises(Refusal, match="cannot hold"):
        clean_name(name, 32)


def test_plain_text_has_no_controls_and_stays_on_its_line():
    assert plain("a\x1b[2J\r\nb\u202e\x9b c\u2028d") == "a[2J b c d"


def test_a_code_is_read_in_any_case_and_nothing_else_is_one():
    assert room_code(" k7qx4m\n") == "K7QX4M"
    assert [room_code(text) for text in ("", "ab", "a:bcd", "../abcd", "stra\u00dfe")] == [None] * 5


def test_a_pile_of_accents_is_never_normalised_whole(monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    pile = "a" + "\u0301" * 16_000 + "\u0316" * 16_000
    name_key(pile)
    for roster in (pile, f"'{pile}", f"name,seed\n{pile},1"):
        with pytest.raises(Refusal, match="at most 32"):
            read_roster(roster.encode())
    assert 0 < max(lengths) <= 1000
