"""Choosing the columns of a table that hold the names and the seeds."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from ..errors import ErrorCode, Refusal
from ..text import name_key, plain
from ..to_client import RosterColumn
from .contacts import is_contact
from .headers import BARE_NAME, FIRST, LAST, NAME, PLAIN_NAME, SEED, Heading, matching
from .rows import MOST_COLUMNS, Row, Table, bad_roster, counts_from_one, quoted, shortened

WHOLE_LINE = "Whole line"

_SAMPLE = 20
"""A column's first cells show what it holds. Each name is checked by itself later."""
_MOST_OFFERED, _MOST_LISTED, _EXAMPLES = 100, 30, 3
_LONGEST_TITLE = 100


class UnclearColumn(Refusal):
    """A person has to choose a column."""

    holding: str

    def __init__(self, why: str) -> None:
        super().__init__(ErrorCode.BAD_ROSTER, f"{why}; choose the {self.holding} column")


class UnclearNames(UnclearColumn):
    holding = "name"


class UnclearSeeds(UnclearColumn):
    holding = "seed"


class Column(NamedTuple):
    title: str
    parts: tuple[int, ...]
    """Where its cells are: two for a first and a last name, and none for the whole line."""

    def read(self, row: Row) -> str:
        return " ".join(filter(None, map(row.at, self.parts))) if self.parts else row.line


class Columns:
    """A table's columns. One that is empty or holds contact details is neither offered nor chosen."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._cells = _cells_by_column(table.body)
        header = table.header.cells[:MOST_COLUMNS] if table.header else []
        self._headings = {column: Heading(text) for column, text in enumerate(header) if text}
        self._titles = _titles(self._headings, sorted({*self._headings, *self._cells}))
        self._contacts = set(filter(self._holds_contacts, self._cells))
        self._usable = [column for column in sorted(self._cells) if column not in self._contacts]
        self._named = [(at, self._headings[at]) for at in self._usable if at in self._headings]
        self._choices = [self._column(column) for column in self._usable[:_MOST_OFFERED]] + self._joined()
        self.offered = [RosterColumn(each.title, self._examples(each)) for each in self._choices]

    def listing(self) -> str:
        more = f" and {len(self.offered) - _MOST_LISTED} more" if len(self.offered) > _MOST_LISTED else ""
        return ", ".join(map(self._listed, self.offered[:_MOST_LISTED])) + more

    def for_names(self, wanted: str | None) -> Column:
        """Raises Refusal."""
        if not self._usable:
            contacts = ", only e-mail addresses or phone numbers" if self._contacts else ""
            raise bad_roster(f"there are no names in it{contacts}")
        if wanted:
            return self._find(wanted, UnclearNames)
        if self._table.header is None:
            return self._names_without_header()
        found = self._usual_names() or self._asked_names()
        if len(found) == 1:  # Those who were asked what to show may not want their real names shown.
            others = (pair for pair in self._named if pair[0] not in found[0].parts)
            found += [self._column(column) for column, each in others if each.asks_what_to_show]
        if len(found) == 1:
            return found[0]
        why = f"{_both(found)} be the name" if found else self._why_no_names()
        raise UnclearNames(f"row {self._table.header.number}: {why}")

    def for_seeds(self, wanted: str | None, names: Column) -> Column | None:
        """An empty `wanted` says that there is none. Raises Refusal."""
        if wanted is not None:
            return self._find(wanted, UnclearSeeds) if wanted else None
        if self._table.header is None:
            counting = self._counting()
            return None if counting is None or names.parts in ((), (counting,)) else self._column(counting)
        filled = [(column, each) for column, each in self._headings.items() if column in self._cells]
        found = [self._column(each) for each in matching(filled, SEED) if each not in names.parts]
        if len(found) > 1:
            raise UnclearSeeds(f"row {self._table.header.number}: {_both(found)} be the seed")
        return found[0] if found else None

    def _find(self, wanted: str, unclear: type[UnclearColumn]) -> Column:
        key = name_key(wanted)
        by_title = [each for each in self._choices if each.title == wanted]
        if found := by_title or [each for each in self._choices if name_key(each.title) == key]:
            return found[0]
        columns = [column for column, each in self._headings.items() if each.reads(wanted)]
        columns = columns or [each for each in self._titles if name_key(_numbered(each)) == key]
        if not columns:
            raise unclear(f"there is no column {quoted(wanted)}")
        if len(columns) > 1:
            raise unclear(f"several columns are called {quoted(wanted)}")
        if columns[0] in self._contacts:
            raise unclear(_is_private(wanted))
        return self._column(columns[0])

    def _why_no_names(self) -> str:
        for column, heading in self._headings.items():
            if heading.is_name and column in self._contacts:
                return _is_private(heading.text)
            if heading.is_name and column not in self._cells:
                return f"the column {quoted(heading.text)} is empty"
        return "no header plainly asks for a name"

    def _usual_names(self) -> list[Column]:
        """Two usual headers leave it open which is meant. A nickname beside one does not."""
        named = [(column, each) for column, each in self._named if not self._is_numbering(column)]
        names, firsts, lasts = (matching(named, kinds) for kinds in (NAME, [FIRST], [LAST]))
        for same in names, firsts, lasts:
            if len(same) > 1:
                return [self._column(column) for column in same]
        keys = [self._headings[column].key for column in names]
        is_bare = any(BARE_NAME.fullmatch(key) or key == "nom" for key in keys)
        if firsts and lasts:
            is_whole = any(map(PLAIN_NAME.fullmatch, keys))
            return [self._column(*names) if is_whole else self._column(*firsts, *lasts)]
        if is_bare:  # Beside a first name or a surname, `name` is the other half.
            return [self._column(*firsts, *names, *lasts)]
        return [self._column(column) for column in names]

    def _asked_names(self) -> list[Column]:
        firsts = [column for column, each in self._named if each.asks_for_first and not each.asks_for_last]
        lasts = [column for column, each in self._named if each.asks_for_last and not each.asks_for_first]
        halves = firsts + lasts if len(firsts) == len(lasts) == 1 else []
        wholes = [column for column, each in self._named if each.asks_for_name and column not in halves]
        return [self._column(column) for column in wholes] + ([self._column(*halves)] if halves else [])

    def _names_without_header(self) -> Column:
        counting = self._counting()
        others = [column for column in self._usable if column != counting]
        if len(others) == 1:
            return self._column(others[0])
        first = max(self._table.body, key=lambda row: len(row.filled) > 1)
        raise UnclearNames(f"row {first.number}: it has several columns and no header")

    def _counting(self) -> int | None:
        """The first column that numbers every row from 1 to N, if there is one."""
        full = (column for column in self._usable if len(self._cells[column]) == len(self._table.body))
        return next((column for column in full if counts_from_one(self._cells[column])), None)

    def _is_numbering(self, column: int) -> bool:
        """A column called `Player` can hold the players' numbers."""
        cells = self._cells[column]
        is_plain = PLAIN_NAME.fullmatch(self._headings[column].key)
        return not is_plain and len(self._usable) > 1 and len(cells) > 1 and all(map(str.isdecimal, cells))

    def _holds_contacts(self, column: int) -> bool:
        sample = self._cells[column][:_SAMPLE]
        is_called_so = column in self._headings and self._headings[column].is_contact
        return is_called_so or 2 * sum(map(is_contact, sample)) > len(sample)

    def _joined(self) -> list[Column]:
        """The choices that are made of several columns."""
        if self._table.header is None:
            return [Column(WHOLE_LINE, ())] if all(row.line for row in self._table.body) else []
        both = dict.fromkeys(self._usual_names() + self._asked_names())
        return [each for each in both if len(each.parts) > 1]

    def _column(self, *parts: int) -> Column:
        return Column(" + ".join(self._titles[column] for column in parts), parts)

    def _examples(self, column: Column) -> list[str]:
        is_single = len(column.parts) == 1
        cells = self._cells[column.parts[0]] if is_single else map(column.read, self._table.body[:_SAMPLE])
        return [plain(shortened(cell)) for cell in islice(filter(None, cells), _EXAMPLES)]

    def _listed(self, column: RosterColumn) -> str:
        """Without a header, only its cells tell one column from another."""
        return repr(column.title) + ("" if self._table.header else f" (as in {column.examples[0]!r})")


def is_only_column(wanted: str) -> bool:
    """Whether `wanted` is a title that a plain list answers to."""
    return name_key(wanted) in (name_key(WHOLE_LINE), name_key(_numbered(0)))


def _cells_by_column(rows: list[Row]) -> dict[int, list[str]]:
    """Those that are filled."""
    cells: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells[:MOST_COLUMNS]):
            if cell:
                cells.setdefault(column, []).append(cell)
    return cells


def _titles(headings: dict[int, Heading], columns: list[int]) -> dict[int, str]:
    """A different title for each column: its header's text, as far as that will do."""
    texts = {column: plain(shortened(each.text, _LONGEST_TITLE)) for column, each in headings.items()}
    uses = Counter(texts.values())
    titles = {column: _numbered(column) for column in columns}
    for column, text in texts.items():
        if text:
            titles[column] = text if uses[text] == 1 else f"{text} ({titles[column].lower()})"
    return titles


def _numbered(column: int) -> str:
    return f"Column {column + 1}"


def _both(columns: list[Column]) -> str:
    return f"the columns {quoted(columns[0].title)} and {quoted(columns[1].title)} could both"


def _is_private(title: str) -> str:
    return f"the column {quoted(title)} holds contact details, which everyone would see"
