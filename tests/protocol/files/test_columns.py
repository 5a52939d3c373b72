"""Which column the names come from, and that no contact detail is among them."""

import pytest

from freecell_protocol.errors import Refusal
from freecell_protocol.roster import preview_roster, read_roster

WHEN = "2031-05-01 18:02:11"
EXPORTS = {
    "a question": (
        "Timestamp,Email Address,What should we call you?,Any allergies?",
        WHEN + ",{email},{name},No",
    ),
    "a long question": ('Timestamp,"Which name, if any, goes on the bracket?"', WHEN + ",{name}"),
    "a handle": ("Submitted at;Twitch username;Country", WHEN + ";{name};UK"),
    "addresses called usernames": ("Timestamp,Username,Preferred name", WHEN + ",{email},{name}"),
    "an empty name column": (
        "Id,Start time,Email,Name,What's your name?",
        "{n}," + WHEN + ",anonymous,,{name}",
    ),
    "words run together": ("teamName,inGameName,userID", "Nest,{name},5f3{n}"),
    "a role that is like a header": ("Handle,Role", "{name},Player"),
    "numbered players": ("Player\tGamerTag", "{n}\t{name}"),
    "other people's names": ("Team name,Parent's name,Student name,Name of school", "Nest,Ann,{name},Mill"),
    "a title that is like a header": ("Players\n\nTimestamp,Screen name", WHEN + ",{name}"),
    "labels above": ("Event:,Winter\n\nTimestamp,In-game name", WHEN + ",{name}"),
    "a comma in a header": ("Name, Vorname;Verein", "{name};Nord"),
    "a crosstable": ("No.,Name,1,2,3,Pts", "{n},{name},1,0,1,2"),
}


@pytest.mark.parametrize(("header", "row"), EXPORTS.values(), ids=EXPORTS)
def test_forms_and_exports_are_read_without_asking(header, row):
    names = ["Wren", "rook.42", "Zoë"]
    rows = [row.format(name=name, n=n, email=f"p{n}@example.org") for n, name in enumerate(names, 1)]
    assert read_roster("\n".join([header, *rows]).encode()) == names


def test_two_questions_can_make_one_name():
    data = b"Your last name please,What is your first name?\nFinch,Zebra\nOwl,Barn"
    read = preview_roster(data)
    assert read.names == ["Zebra Finch", "Barn Owl"]
    assert preview_roster(data, name_column=read.name_column) == read
    assert read_roster(data, name_column="what is your first name?") == ["Zebra", "Barn"]


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        (
            "Real name,Discord handle\nAnn,wren\nBo,rook",
            {"Real name": "Ann Bo", "Discord handle": "wren rook"},
        ),
        ("Nr;Wer spielt\n7;Wren\n9;Rook", {"Nr": "7 9", "Wer spielt": "Wren Rook"}),
        ("Team name,Captain\nNest,Wren\nTree,Rook", {"Team name": "Nest Tree", "Captain": "Wren Rook"}),
        ("Name,Name\nAnn,wren\nBo,rook", {"Name (column 1)": "Ann Bo", "Name (column 2)": "wren rook"}),
        ("A|Wren\nB|Rook", {"Column 1": "A B", "Column 2": "Wren Rook", "Whole line": "A|Wren B|Rook"}),
    ],
)
def test_an_unclear_table_offers_its_columns_and_each_can_be_chosen(text, choices):
    data = text.encode()
    with pytest.raises(Refusal, match="choose the name column") as refusal:
        read_roster(data)
    asked = preview_roster(data, ask=True)
    assert (asked.names, asked.name_column, len(asked.notes)) == ([], None, 1)
    examples = {each.title: each.examples for each in asked.columns}
    for title, names in choices.items():
        assert repr(title) in str(refusal.value)
        chosen = preview_roster(data, name_column=title)
        assert chosen.names == examples[title] == names.split()
        assert (chosen.name_column, chosen.columns) == (title, asked.columns)


@pytest.mark.parametrize(
    "shown",
    [
        "Nickname to show publicly",
        "What name should we show on the bracket?",
        "Alias (optional) for the leaderboard",
        "What should we call you?",
        "Show as",
    ],
)
@pytest.mark.parametrize(("header", "real"), [("Name", "Ann Lee"), ("First name,Surname", "Ann,Lee")])
def test_real_names_are_not_taken_unasked_beside_names_that_are_meant_to_be_shown(header, real, shown):
    data = f"{header},{shown}\n{real},Wren".encode()
    with pytest.raises(Refusal, match=r"could both be the name; choose the name column"):
        read_roster(data)
    assert read_roster(data, name_column=shown) == ["Wren"]


def test_other_columns_about_what_is_shown_do_not_make_the_name_unclear():
    assert read_roster(b"Name,Team name to show,Bracket,Public?\nWren,Nest,A,yes") == ["Wren"]


def test_seeds_come_from_the_column_that_is_given():
    data = b"Name,Main seed,Side seed,Rank\nWren,2,1,3\nRook,1,3,2\nLark,3,2,1"
    with pytest.raises(Refusal, match="'Main seed' and 'Side seed' could both be the seed"):
        read_roster(data)
    assert preview_roster(data, ask=True).name_column == "Name"
    assert read_roster(data, seed_column=" main  SEED") == ["Rook", "Wren", "Lark"]
    assert read_roster(data, seed_column="Rank") == ["Lark", "Rook", "Wren"]
    assert read_roster(data, seed_column="") == ["Wren", "Rook", "Lark"]


def test_a_given_header_is_found_whatever_it_says():
    assert read_roster(b"Lark\nBirds\nWren\nRook", name_column="Birds") == ["Wren", "Rook"]
    assert read_roster(b"who,where\nWren,Leeds", name_column="who") == ["Wren"]


@pytest.mark.parametrize("text", ["name,club\nWren,Leeds", "name\nWren", "Wren\nRook", "1. Wren\n2. Rook"])
@pytest.mark.parametrize("option", ["name_column", "seed_column"])
def test_a_column_that_is_not_there_is_refused(text, option):
    with pytest.raises(Refusal, match="no column 'Tag'"):
        read_roster(text.encode(), **{option: "Tag"})


def test_with_ask_a_bad_row_still_leaves_the_choice_of_columns():
    read = preview_roster(b"Name,Nickname\nAnn,wren\nAnn,rook", ask=True)
    assert (read.names, read.name_column, len(read.columns)) == ([], "Name", 2)
    assert read.notes[0].startswith("row 3: 'Ann' is also in row 2")


CONTACTS = [
    "bird{}@example.org",
    "BIRD{} @ EXAMPLE.CO.UK",
    "bird{} [at] example [dot] org",
    "bird{}@gmail",
    "+44 7700 90012{}",
    "(555) 010-012{}",
    "0770090012{}",
    "06.39.98.12.3{}",
    "555-010{} x12",
    "555·010·012{}",
    "07700_90012{}",
    "t.me/bird{}",
    "https://example.org/~bird{}?a=b",
]


@pytest.mark.parametrize("contact", CONTACTS)
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{name}, {contact}"),
        ("", "{contact}\t{name}"),
        ("", '"{name}" <{contact}>'),
        ("", "- {name} ({contact})"),
        ("", "{name} - {contact}"),
        ("", "{name}, tel. {contact}"),
        ("Name and e-mail\n", "{name} {contact}"),
        ("Name,Nickname\n", "{contact},{name}"),
        ("Player,Club\n", "{name} / {contact},Leeds"),
    ],
)
def test_a_contact_detail_beside_a_name_is_left_behind(header, row, contact):
    rows = [row.format(name=name, contact=contact.format(n)) for n, name in enumerate(["Wren", "Rook"])]
    read = preview_roster((header + "\n".join(rows)).encode())
    assert read.names == ["Wren", "Rook"]
    assert contact.format(1) not in repr(read)


@pytest.mark.parametrize("contact", CONTACTS)
@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("{0}\n{1}", None),
        ("Wren\nRook\n{0}", None),
        ("Name,Club\n{0},Leeds\n{1},York", None),
        ("Name,Club\nWren,Hull\nRook,Bath\n{0},Leeds", None),
        ("Name,Notes\nWren,{0}\nRook,{1}", "Notes"),
        ("Name,Seed\nWren,{0}\nRook,{1}", None),
        ("Wren <{0}>, Rook <{1}>", None),
    ],
)
def test_a_contact_detail_in_place_of_a_name_is_refused_and_not_quoted(text, column, contact):
    with pytest.raises(Refusal, match=r"contact|e-mail address") as refusal:
        read_roster(text.format(contact.format(1), contact.format(2)).encode(), name_column=column)
    assert contact.format(1) not in str(refusal.value)


@pytest.mark.parametrize("text", ["Ann_07700_900123", "Ann_555_010_0123", "Ann 555•010•0123", "Ann 20121985"])
def test_a_phone_number_is_found_however_its_digits_are_grouped(text):
    read = preview_roster(text.encode())
    assert (read.names, read.notes) == (["Ann"], ["A contact detail was taken off the name: row 1 'Ann'."])


def test_names_that_only_look_like_contact_details_are_kept():
    names = [
        "@wren",
        "N@te",
        "wren_1234567",
        "Rook#1234",
        "Guest-1234567",
        "1984",
        "Class 2030-2031",
        "Al at Home",
        "Player 2024",
        "R2-D2",
        "cup_2031_05_01",
        "chess.com",
        "A.Li/B.Wu",
    ]
    assert read_roster("\n".join(["name", *names]).encode()) == names
