"""Times each roster reader at two sizes. Ten times the rows should take about ten times as long."""

import io
import json
import time
from collections.abc import Callable

import openpyxl

from turnsmith.files.rosters import read_roster

SMALL, LARGE = 2000, 20_000


def csv(rows: int) -> bytes:
    return ("name,count,hp,init\n" + "".join(f"Orc {n},2,7 (2d6),+2\n" for n in range(rows))).encode()


def lines(rows: int) -> bytes:
    return "".join(f"Orc {n} x2 hp 7 init +2\n" for n in range(rows)).encode()


def xlsx(rows: int) -> bytes:
    book = openpyxl.Workbook()
    book.active.append(["name", "count", "hp", "init"])
    for n in range(rows):
        book.active.append([f"Orc {n}", 2, 7, 2])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def creatures(**stats: object) -> Callable[[int], bytes]:
    return lambda rows: json.dumps([{"name": f"Orc {n}", **stats} for n in range(rows)]).encode()


def battlescribe(rows: int) -> bytes:
    units = "".join(
        f'<selection name="Orc {n}" type="model" number="2"><profiles><profile name="Orc"><characteristics>'
        '<characteristic name="W">2</characteristic></characteristics></profile></profiles></selection>'
        for n in range(rows)
    )
    return f"<roster><forces><force><selections>{units}</selections></force></forces></roster>".encode()


FORMATS = {
    "CSV": csv,
    "Pasted lines": lines,
    "XLSX": xlsx,
    "Improved Initiative": creatures(HP={"Value": 7}, Abilities={"Dex": 14}),
    "5e SRD": creatures(hit_points=7, dexterity=14, desc="Big and bad. " * 20),
    "Foundry": creatures(system={"abilities": {"dex": {"value": 14}}, "attributes": {"hp": {"max": 7}}}),
    "BattleScribe": battlescribe,
}


def seconds(data: bytes, rows: int) -> float:
    """Processor time, best of three, so that other work on the machine matters little."""
    times = []
    for _ in range(3):
        start = time.process_time()
        roster = read_roster(data, "benchmark")
        times.append(time.process_time() - start)
        assert len(roster.units) == rows
    return min(times)


def main() -> None:
    print(f"{'Format':20} {SMALL:>7,} rows {LARGE:>7,} rows  Ratio")
    for name, make in FORMATS.items():
        small, large = (seconds(make(rows), rows) for rows in (SMALL, LARGE))
        print(f"{name:20} {small * 1000:9.0f} ms {large * 1000:9.0f} ms {large / small:6.1f}")


if __name__ == "__main__":
    main()
