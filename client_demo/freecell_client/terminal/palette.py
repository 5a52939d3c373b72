"""The app's colours. Nothing is said by colour alone."""

from textual.theme import Theme

INK = "#e8ece9"
MUTED = "#93a39a"
FAINT = "#4a5a52"
GOLD = "#ffd75f"
GOOD = "#7fd98f"
BAD = "#ff8f85"
CHOSEN = "on #2f4a3d"
HEADING = f"bold {MUTED}"
MEDALS = {1: GOLD, 2: "#d0d6dc", 3: "#e0a070"}

FELT = "#135c38"
SLOT = "#0c4429"
FELT_INK = "#b5dcc4"
RED_INK, BLACK_INK = "#c4001a", "#111111"
RED_CARD, BLACK_CARD = "#fff4f0", "#e4e9ee"
CARD_EDGE = "#98a0a6"
HELD_CARD, HINTED_CARD = GOLD, "#9be8ff"

THEME = Theme(
    name="felt",
    primary=GOLD,
    foreground=INK,
    background="#111815",
    surface="#1a2520",
    panel="#223029",
    variables={"felt": FELT},
)
