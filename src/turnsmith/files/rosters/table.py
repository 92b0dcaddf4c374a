"""Units from rows under a header, whether they came from CSV, a workbook or plain JSON records."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, Final

from turnsmith.engine.options import spelling
from turnsmith.errors import BadInput, near_miss, quoted
from turnsmith.files.limits import MAX_ROSTER_COLUMNS, MAX_ROSTER_ROWS
from turnsmith.files.rosters import cells
from turnsmith.files.rosters.headings import Row, is_comment, meaning
from turnsmith.files.rosters.roster import FIELDS, LABELS, Roster

# Few modifiers pass this, and half of all d20 rolls do.
_LIKELY_A_ROLL: Final = 10


def check_width(row: Row, roster: Roster, noun: str) -> None:
    if len(row[1]) > MAX_ROSTER_COLUMNS:
        raise roster.error(f"{noun} {row[0]}", f"too many columns. The limit is {MAX_ROSTER_COLUMNS:,}.")


def read(rows: Iterable[Row], header_index: int, roster: Roster, noun: str = "line") -> None:
    """`rows` are numbered, stripped and not empty. `noun` is what a message calls one."""
    table = None
    for index, (number, row) in enumerate(rows):
        place = f"{noun} {number}"
        try:
            if index > header_index + MAX_ROSTER_ROWS:
                raise BadInput(f"too many rows. The limit is {MAX_ROSTER_ROWS:,}.")
            if table:
                table.add(row, place)
            elif index == header_index:
                table = Table(row, roster)
            else:
                roster.skip("Above the header", quoted(" ".join(cell[:60] for cell in row if cell)))
        except BadInput as error:
            raise roster.error(place, error) from None


class Table:
    def __init__(self, header: Sequence[str], roster: Roster) -> None:
        self.header = list(header)
        self.roster = roster
        self.options = {option.key: option for option in roster.keys.values()}
        self.columns = self._choose_columns()
        self.may_be_rolled = any(
            meaning(header[index], roster) == ("initiative", 2) for index in self.columns.get("initiative", ())
        )
        used = {index: field for field, indices in self.columns.items() for index in indices}
        for index, heading in enumerate(header):
            if index in used:
                roster.note(f"Column {quoted(heading)} is {LABELS.get(used[index], used[index])}.")
            elif heading:
                self._ignore(heading)
        self.unheaded = [not heading for heading in header]

    def _choose_columns(self) -> dict[str, list[int]]:
        ranked: dict[str, dict[int, list[int]]] = {}
        for index, heading in enumerate(self.header):
            if found := meaning(heading, self.roster):
                ranked.setdefault(found[0], {}).setdefault(found[1], []).append(index)
        columns = {field: ranks[min(ranks)] for field, ranks in ranked.items()}
        sides = ranked.get("side", {})
        if 0 in sides and 1 in sides and "team" in self.options:
            columns["team"] = sides[1]
        if "name" not in columns:
            players = [index for index, heading in enumerate(self.header) if spelling(heading) == "player"]
            if not players:
                others = [heading[:60] for heading in self.header if heading]
                raise BadInput(f"no column is headed 'name'. The headings are {quoted(', '.join(others))}.")
            columns["name"] = players
        return columns

    def _ignore(self, heading: str) -> None:
        if found := meaning(heading, self.roster):
            better = quoted(self.header[self.columns[found[0]][0]])
            self.roster.skip(f"Column {quoted(heading)}, because {better} gives {LABELS[found[0]]}.")
            return
        unused = [key for key in (*FIELDS, "health", *self.options) if key not in self.columns]
        advice = near_miss(heading, unused)
        if advice.startswith("Did you mean"):
            self.roster.skip(f"Column {quoted(heading)}. {advice}")
        else:
            self.roster.skip("Columns", quoted(heading))

    def add(self, row: list[str], place: str) -> None:
        roster = self.roster
        if is_comment(row) and (self.header[0] != "#" or not any(row[1:])):
            roster.skip("Comments", place)
            return
        if row == self.header:
            roster.skip("The header again", place)
            return
        extra = next(filter(None, row[len(self.header) :]), "")
        if extra and not extra.startswith("#"):
            raise BadInput(
                f"{quoted(extra)} is past the last column of the header. "
                "Give its column a heading, or put quotes round a value that holds the separator."
            )
        if any(compress(row, self.unheaded)):
            roster.skip("Values in a column with no heading", place)
        values = {field: text for field in self.columns if (text := self._cell(row, field))}
        if not values:
            roster.skip("Rows with no unit", place)
        elif cells.is_total(values.get("name", "")):
            roster.skip("A row of totals", place)
        else:
            self._add_unit(values)

    def _cell(self, row: list[str], field: str) -> str:
        found, source = "", 0
        for index in self.columns[field]:
            if index >= len(row):
                break
            text = row[index]
            if found and text and text != found:
                raise BadInput(
                    f"columns {quoted(self.header[source])} and {quoted(self.header[index])} both give "
                    f"{LABELS.get(field, field)}, as {quoted(found)} and {quoted(text)}. Rename one."
                )
            if text:
                found, source = text, index
        return found

    def _add_unit(self, values: dict[str, str]) -> None:
        name, in_name = cells.name_and_count(values.pop("name", ""))
        count = cells.count(values.pop("count")) if "count" in values else None
        if in_name is not None and count not in (None, in_name):
            raise BadInput(f"the name gives a count of {in_name}, but the count column says {count}.")
        hp = cells.hit_points(values.pop("hp", None), self.roster)
        typed = values.pop("initiative", "")
        initiative = cells.modifier(typed)
        if self.may_be_rolled and re.fullmatch(r"\d+", typed) and int(typed) > _LIKELY_A_ROLL:
            self.roster.note("Read as a modifier, though it is as large as a rolled initiative", name)
        side = values.pop("side", "")
        side = side if side.strip("-–—") else ""
        self.roster.add(name, in_name if count is None else count, hp, initiative, side, self._keys(values))

    def _keys(self, values: dict[str, str]) -> dict[str, Any]:
        given: dict[str, Any] = {}
        for field, text in values.items():
            key, _, part = field.partition(".")
            # `none` may be one of a key's choices, and `Na` a player.
            if cells.is_blank(text) and not (text.isalpha() and self.options[key].kind in ("choice", "text")):
                continue
            if not part:
                given[key] = text
            elif key in values:
                raise BadInput(f"{key} is given both whole and as {field}. Keep one.")
            else:
                given.setdefault(key, {})[part] = cells.inline_value(text)
        return {key: cells.unit_key(self.options[key], value) for key, value in given.items()}
