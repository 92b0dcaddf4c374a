"""Input past a limit is refused in a child process whose memory and processor time are capped."""

import io
import json
import struct
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from turnsmith.files.rosters import read_roster

MB = 2**20
CAPPED = """
import resource, sys
sys.modules["numpy"] = None  # openpyxl would load it, and it reserves address space for every core.
resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from turnsmith.errors import BadInput
from turnsmith.files.rosters import read_roster
try:
    read_roster(sys.stdin.buffer.read(), "file")
except BadInput as error:
    print(error)
"""


def bomb(megabytes, claimed=None):
    with (
        zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.ros", "w") as file,
    ):
        for _ in range(megabytes):
            file.write(b" " * MB)
    data = bytearray(buffer.getvalue())
    if claimed:
        struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, claimed)
    return bytes(data)


def workbook(rows):
    openpyxl.Workbook().save(empty := io.BytesIO())
    sheet = f'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">{rows}</worksheet>'
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in source.namelist():
            archive.writestr(path, sheet if "sheet1" in path else source.read(path), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


CASES = {
    "file size": (lambda: b"a" * 33 * MB, "32 MB"),
    "zip bomb": (lambda: bomb(65), "64 MB"),
    "zip bomb that lies about its size": (lambda: bomb(420, claimed=100), "damaged zip"),
    "deep JSON": (lambda: b"[" * MB, "nested too deeply"),
    "deep JSON in a string": (lambda: b'{"Creatures.a": "' + b"[" * MB + b'"}', "nested too deeply"),
    "tiny JSON values": (lambda: b"[" + b"[]," * 10 * MB + b"0]", "2,000,000 values"),
    "deep XML": (lambda: b"<a>" * MB, "nested too deeply"),
    "tiny XML elements": (lambda: b"<roster>" + b"<a/>" * 3 * MB + b"</roster>", "XML"),
    "XML entities": (lambda: b'<!DOCTYPE a [<!ENTITY b "bb">]><roster>&b;</roster>', "DOCTYPE"),
    "deep workbook": (lambda: workbook("<a>" * MB), "nested too deeply"),
    "far row": (lambda: workbook('<sheetData><row r="99999999999"/></sheetData>'), "2,000,000 cells"),
    "rows": (lambda: b"name,hp\n" + b"a,1\n" * 100_001, "too many rows"),
    "lines": (lambda: b"a 1\n" * MB, "100,000 lines"),
    "comments": (lambda: b"name,hp\n" + b"#a\n" * 900_000, "too many rows"),
    "cells": (lambda: b"," * 30 * MB, "2,000,000 cells"),
    "columns": (lambda: b"name,hp\n" + b"a," * MB, "too many columns"),
    "one long line": (lambda: b"a " * 15 * MB, "too long"),
    "piled accents": (lambda: ("name,hp\na" + "\u0301\u0316" * 50_000 + ",1").encode(), "too long"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize("case", CASES)
def test_refused_under_a_cap(case):
    make, message = CASES[case]
    child = subprocess.run([sys.executable, "-c", CAPPED], input=make(), capture_output=True, timeout=120)
    assert child.returncode == 0, child.stderr.decode()
    assert message in child.stdout.decode()


def test_a_5_mb_bestiary_is_ordinary():
    monsters = [{"name": f"M{n}", "hit_points": n, "desc": "Big, bad. " * 200} for n in range(3000)]
    data = json.dumps(monsters).encode()
    assert len(data) > 5 * MB
    assert [unit["hp"] for unit in read_roster(data, "a").units] == list(range(3000))
