"""Whatever comes in, a roster or a message comes out."""

import io
import json
import zipfile

import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from turnsmith.engine.options import Option
from turnsmith.errors import BadInput
from turnsmith.files.rosters import read_roster

quick = settings(derandomize=True, deadline=None, database=None, max_examples=200)

KEYS = [Option("reflex", 1, ""), Option("team", "", ""), Option("at", None, "", read=str)]
PIECES = [
    *'\n\n\n,,;\t|"#/()[]{}+-:=. x0²٣\0\ud800',
    *("name", "hp", "init", "side", "team", "qty", "reflex", "at", "at.x", "player"),
    *("Imp", "7", "2d6", "d20", "1,000", " x4", "name,hp,init,at\n", "Imp,7,2\n"),
]
CREATURES = [
    {"Combatants": [{"Alias": "", "StatBlock": {"Name": "A", "HP": {"Value": 1}, "Abilities": {"Dex": 9}}}]},
    {"Creatures.a": {"Name": "A", "InitiativeModifier": 1}},
    {"results": [{"name": "A", "hit_points": 1, "initiative_bonus": 1, "ability_scores": {"dexterity": 9}}]},
    [{"name": "A", "hp": 1, "at": [1, 2], "reflex": 1}],
    {
        "name": "A",
        "system": {
            "abilities": {"dex": {"value": 9}},
            "attributes": {"hp": {"value": 1, "max": None}, "init": {"bonus": "@prof", "ability": ""}},
            "details": {"cr": 1},
        },
        "items": [
            {
                "type": "class",
                "system": {
                    "levels": 1,
                    "hitDice": "d8",
                    "advancement": [{"type": "HitPoints", "value": {"1": 4}}],
                },
            }
        ],
    },
]
ARMY = (
    b'<roster><force><selections><selection name="A" type="unit" number="1"><profiles><profile name="A">'
    b'<characteristics><characteristic name="W">2</characteristic></characteristics></profile></profiles>'
    b"</selection></selections></force></roster>"
)
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(PIECES), inner, max_size=2),
    max_leaves=3,
)


def check(data):
    try:
        roster = read_roster(data, "file", KEYS)
    except BadInput as error:
        assert str(error).startswith("file")
        return
    json.dumps(roster.to_json(), ensure_ascii=False, allow_nan=False).encode()
    for unit in roster.units:
        assert unit["name"] and "\x1b" not in unit["name"]
        assert all(type(unit[key]) in (int, type(None)) for key in ("count", "hp", "initiative"))


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in members.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def workbook_parts():
    book = openpyxl.Workbook()
    book.active.append(["name", "hp"])
    book.active.append(["Imp", 7])
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


PARTS = workbook_parts()


def damaged(data, draw):
    at = draw(st.integers(0, len(data) - 1))
    patch = draw(st.binary(min_size=1, max_size=3) | st.sampled_from([b"9", b"-", b"A"]))
    return data[:at] + patch + data[at + len(patch) :]


def with_one_part_replaced(value, draw):
    if not isinstance(value, dict | list) or draw(st.integers(0, 6)) == 6:
        return draw(values)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = with_one_part_replaced(value[key], draw)
    return copy


@quick
@given(st.binary() | st.text())
def test_any_bytes(data):
    check(data)


@quick
@given(st.sampled_from(["", "name,hp,init,at,qty\nImp,", "name hp\n", "Imp "]), texts)
def test_text_that_is_nearly_a_table(start, text):
    check(start + text)


@quick
@given(st.sampled_from(CREATURES), st.data())
def test_json_with_a_wrong_part(document, data):
    check(json.dumps(with_one_part_replaced(document, data.draw)))


@quick
@given(st.sampled_from([ARMY, zipped({"a.ros": ARMY})]), st.data())
def test_damaged_armies(army, data):
    check(damaged(army, data.draw))


@settings(quick, max_examples=quick.max_examples // 4)
@given(st.sampled_from([path for path in PARTS if "theme" not in path and "Props" not in path]), st.data())
def test_damaged_workbooks(path, data):
    check(zipped({**PARTS, path: damaged(PARTS[path], data.draw)}))
