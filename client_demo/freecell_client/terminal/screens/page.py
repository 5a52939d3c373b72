"""What every screen has: a title line, a body, a line for messages and questions, and a key bar."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.screen import Screen
from textual.widgets import Input, Label

from freecell_protocol.errors import Refusal

from ...sanitise import sanitise
from ..keys import Key
from ..palette import BAD, GOLD
from ..session import Session
from ..text_layout import sentence, spread
from ..widgets.canvas import Canvas
from ..widgets.key_bar import KeyBar
from .navigator import Navigator

_REDRAW_SECONDS = 0.1
_MESSAGE_SECONDS = 8
_LONGEST_ENTRY = 4000
_SMALLEST = (80, 24)


@dataclass(frozen=True)
class _Question:
    text: str
    yes: Callable[[], object]


class _Entry(Input, can_focus=False):
    """It offers each key to `first`, so that what is typed just after enter does not join the line."""

    def __init__(self, first: Callable[[events.Key], None]) -> None:
        super().__init__(compact=True, select_on_focus=False, max_length=_LONGEST_ENTRY)
        self._first = first

    def on_key(self, event: events.Key) -> None:
        if not self.can_focus or event.key in ("enter", "escape"):
            self._first(event)


class Page(Screen[None]):
    """A subclass gives `body`, `title_line` and `keys`. Its canvases are redrawn ten times a second.

    Keys are taken in `on_key` and not through bindings, so that they act in the order they were typed.
    """

    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self._message = Text()
        self._question: _Question | None = None
        self._answered: Callable[[str], object] | None = None
        self._under_way: set[str] = set()
        self._notices = Canvas(self._notice_lines, classes="notices")
        self._prompt, self._entry = Label(markup=False), _Entry(self.on_key)

    @property
    def navigator(self) -> Navigator:
        return cast(Navigator, self.app)

    @property
    def session(self) -> Session:
        return self.navigator.session

    def body(self) -> ComposeResult:
        yield from ()

    def title_line(self) -> tuple[Text, Text]:
        """The left end and the right end."""
        return Text("FreeCell Race", "bold"), Text()

    def keys(self) -> list[Key]:
        """The keys that work at this moment."""
        return []

    def status(self) -> Text:
        """For the message line, while there is no message."""
        return Text()

    def typed(self, key: str) -> bool:
        """Take a key ahead of `keys`, and say whether it was taken."""
        return False

    def pasted(self, text: str) -> None:
        """Text was pasted, and no question is open."""

    # For subclasses to call.

    def tell(self, message: str, *, bad: bool = False) -> None:
        """Show a line until the next key, or for a few seconds."""
        self._message = shown = Text(sanitise(message), BAD if bad else GOLD)
        self.set_timer(_MESSAGE_SECONDS, lambda: self.clear_message() if self._message is shown else None)
        self.redraw()

    def complain(self, error: Exception) -> None:
        self.tell(sentence(str(error)), bad=True)

    def clear_message(self) -> None:
        self._message = Text()

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.tell("Copied, if your terminal allows it. If not, hold shift and select it.")

    def toggle_bell(self) -> None:
        self.navigator.ringer.toggle()
        self.tell(f"The bell is {'off' if self.navigator.ringer.is_muted else 'on'}.")

    def confirm(self, question: str, yes: Callable[[], object]) -> None:
        self._question = _Question(sanitise(question), yes)

    def withdraw_question(self) -> None:
        self._question = None

    def ask(self, prompt: str, answered: Callable[[str], object], *, value: str = "") -> None:
        """Read a line. `answered` is not called for an empty one, and may raise ValueError to refuse it."""
        self._answered = answered
        self._prompt.update(sanitise(prompt))
        self._entry.value, self._entry.can_focus = value, True
        self._entry.cursor_position = len(value)
        self.add_class("asking")
        self.set_focus(self._entry)

    def attempt(self, work: Callable[[], Awaitable[object]], *, once: str = "") -> None:
        """Do `work` in the background, and show why if it fails. Work of the same `once` does not overlap."""
        if once and once in self._under_way:
            return
        self._under_way.add(once)

        async def guarded() -> None:
            try:
                await work()
            except (Refusal, OSError) as error:
                self.complain(error)
            finally:
                self._under_way.discard(once)

        self.run_worker(guarded())

    def redraw(self) -> None:
        if self.is_current:
            self._notices.styles.height = len(self.navigator.notices())
            for canvas in self.query(Canvas):
                canvas.redraw()

    # Textual's side.

    def compose(self) -> ComposeResult:
        yield self._notices
        yield Canvas(lambda width, _: [spread(*self.title_line(), width)], classes="title")
        with Container(id="body"):
            yield from self.body()
        yield Canvas(lambda *_: [self._message_line()], classes="message")
        with Horizontal(id="ask"):
            yield self._prompt
            yield self._entry
        yield KeyBar(self._keys_now)

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_SECONDS, self.redraw)

    def on_key(self, event: events.Key) -> None:
        if not self.is_active:  # Typed before an earlier key had opened or closed a screen.
            return
        name = event.character if event.is_printable and event.character else event.key
        if self._answered is not None and event.is_printable:
            # Typed so fast that it was on its way before the entry had the focus.
            self._entry.insert_text_at_cursor(name)
        elif not self._press({" ": "space"}.get(name, name.lower())):
            return
        event.stop()
        event.prevent_default()
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        if self._answered is not None:
            self._entry.insert_text_at_cursor(sanitise(event.text))
        elif self._question is None:
            self.pasted(event.text)

    def on_input_changed(self, event: Input.Changed) -> None:
        if not (value := event.input.value).isprintable():
            event.input.value = "".join(character for character in value if character.isprintable())

    def _press(self, name: str) -> bool:
        self.clear_message()
        for offered in (key for notice in self.navigator.notices() for key in notice.keys):
            if offered.name == name:
                offered.press()
                return True
        if self._answered is None and self._question is None and self.typed(name):
            return True
        key = next((key for key in self._keys_now() if key.name == name), None)
        if key is None:
            self.withdraw_question()
            return False
        key.press()
        return True

    def _keys_now(self) -> list[Key]:
        if self._answered is not None:
            return [Key("enter", "done", self._submit), Key("escape", "cancel", self._stop_asking)]
        if self._question is not None:
            return [Key("y", "yes", self._agree), Key("n", "no", self.withdraw_question)]
        return self.keys()

    def _agree(self) -> None:
        question, self._question = self._question, None
        if question is not None:
            question.yes()

    def _submit(self) -> None:
        answered, line = self._answered, self._entry.value.strip()
        self._stop_asking()
        if answered is not None and line:
            try:
                answered(line)
            except ValueError as error:
                self.complain(error)

    def _stop_asking(self) -> None:
        self._answered, self._entry.can_focus = None, False
        self.set_focus(None)
        self.remove_class("asking")

    def _notice_lines(self, width: int, _: int) -> list[Text]:
        lines = []
        for notice in self.navigator.notices():
            keys = "  ".join(f"{key.name} {key.label}" for key in notice.keys)
            line = spread(Text(notice.text), Text(keys), width)
            line.stylize(f"bold reverse {BAD if notice.is_bad else GOLD}")
            lines.append(line)
        return lines

    def _message_line(self) -> Text:
        if self._question is not None:
            return Text(f"{self._question.text} (y/n)", f"bold {GOLD}")
        line = self._message or self.status()
        if not line and (self.size.width < _SMALLEST[0] or self.size.height < _SMALLEST[1]):
            return Text("Make this window at least {} by {}.".format(*_SMALLEST), BAD)
        return line
