"""Excel workbooks. The first visible sheet that has a header is the roster."""

import io
import warnings
from collections.abc import Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

from turnsmith.errors import BadInput, quoted
from turnsmith.files.limits import MAX_VALUES
from turnsmith.files.rosters import archives, lines, table
from turnsmith.files.rosters.cells import MAX_CELL_LENGTH
from turnsmith.files.rosters.headings import SEARCHED_ROWS, Row, find_header
from turnsmith.files.rosters.roster import Roster


def read(members: Mapping[str, bytes], roster: Roster) -> None:
    roster.format = "XLSX"
    parts = {path: data for path, data in members.items() if path.endswith((".xml", ".rels"))}
    archives.check_xml_size(parts.values(), roster.source)
    for path, data in parts.items():
        archives.check_xml(data, f"{roster.source}, {quoted(path)}")
    with warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it drops, and none of them is used here.
        warnings.simplefilter("ignore")
        _Workbook(parts, roster).read()


class _Workbook:
    def __init__(self, parts: Mapping[str, bytes], roster: Roster) -> None:
        self.roster = roster
        self.cells_left = MAX_VALUES
        self.values = self._open(parts, data_only=True)
        has_formulas = any(b"<f>" in data or b"<f " in data for data in parts.values())
        self.formulas = self._open(parts, data_only=False) if has_formulas else None

    def _open(self, parts: Mapping[str, bytes], data_only: bool) -> Any:
        import zipfile

        import openpyxl

        # Packed afresh, so that openpyxl sees only what was vetted.
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, data in parts.items():
                archive.writestr(path, data)
        try:
            return openpyxl.load_workbook(packed, read_only=True, data_only=data_only, keep_links=False)
        except Exception as error:  # openpyxl has no error class of its own for a bad file.
            raise self._damaged() from error

    def _damaged(self) -> BadInput:
        return BadInput(f"{self.roster.source} is a damaged workbook. Save it again as XLSX or CSV.")

    def read(self) -> None:
        roster = self.roster
        sheets = self.values.worksheets
        best: tuple[int, int, Any, Iterator[Row]] | None = None
        for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
            rows = self._rows(sheet)
            top = list(islice(rows, SEARCHED_ROWS))
            known, index = find_header(top, roster)
            if top and (best is None or known > best[0]):
                best = (known, index, sheet, chain(top, rows))
            if known > 1:
                break
        if best is None:
            return
        known, index, chosen, rows = best
        for sheet in sheets:
            if sheet is not chosen:
                roster.skip(f"Sheets other than {quoted(chosen.title)}", quoted(sheet.title))
        noun = f"sheet {quoted(chosen.title)}, row"
        if known:
            table.read(rows, index, roster, noun)
        else:
            lines.read_rows(rows, roster, noun)

    def _rows(self, sheet: Any) -> Iterator[Row]:
        try:
            # Some programs state a wrong size for the sheet.
            sheet.reset_dimensions()
            twins: Iterator[Any] = repeat(())
            if self.formulas is not None:
                self.formulas[sheet.title].reset_dimensions()
                twins = self.formulas[sheet.title].iter_rows(values_only=True)
            for number, (cells, formulas) in enumerate(zip(sheet.iter_rows(), twins, strict=False), 1):
                self.cells_left -= len(cells) or 1
                if self.cells_left < 0:
                    raise BadInput(f"{self.roster.source} is too large: the limit is {MAX_VALUES:,} cells.")
                row = [_text(cell.value) for cell in cells]
                for index, formula in enumerate(formulas):
                    # A formula that was never calculated must not pass for an empty cell.
                    if formula is not None and cells[index].value is None and cells[index].data_type == "n":
                        row[index] = _text(formula)
                while row and not row[-1]:
                    row.pop()
                if row:
                    table.check_width((number, row), self.roster, "row")
                    yield number, row
        except BadInput:
            raise
        except Exception as error:
            raise self._damaged() from error


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    # One long shared string may fill every cell, so keep only enough to see that it is too long.
    return "" if value is None else str(value)[: MAX_CELL_LENGTH + 1].strip()
