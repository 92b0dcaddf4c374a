"""Other programs' files. Expected modifiers come from the 5e table: 8-9 is -1, 14-15 is +2, 16-17 is +3."""

import io
import json
import zipfile

import pytest

from turnsmith.errors import BadInput
from turnsmith.files.rosters import read_roster

BLOCK = {"Name": "Imp", "HP": {"Value": 10}, "Abilities": {"Dex": 9}, "InitiativeModifier": 4}
MONSTER = {"name": "Imp", "hit_points": 10, "dexterity": 17}


def actor(bonus="1", hp=None, key="system", **more):
    system = {
        "abilities": {"dex": {"value": 14}, "con": {"value": 16}},
        "attributes": {"hp": hp or {"value": 3, "max": 10}, "init": {"bonus": bonus}},
        "details": {"cr": 9},
    }
    return {"name": "Imp", key: system, **more}


def read(document):
    return read_roster(json.dumps(document), "a")


@pytest.mark.parametrize(
    "document",
    [
        BLOCK,
        [BLOCK],
        {
            "Name": "Ambush",
            "Combatants": [{"StatBlock": BLOCK, "Initiative": 19, "CurrentHP": 1, "Alias": ""}],
        },
        {"Creatures.a1": BLOCK, "Creatures": ["a1"], "Spells.b": {"Name": "Light"}},
        {"ImprovedInitiative.Creatures.a1": json.dumps(BLOCK), "ImprovedInitiative.Creatures": '["a1"]'},
        {"PersistentCharacters.a1": {"Name": "Imp", "StatBlock": BLOCK}},
        MONSTER,
        {"count": 1, "results": [MONSTER]},
        [{**MONSTER, "dexterity": 8, "initiative_bonus": 3}],
        {"name": "Imp", "hit_points": 10, "initiative_bonus": None, "ability_scores": {"dexterity": 16}},
        {"NAME": "Imp", "Hit_Points": "10", "Dexterity": 17.0},
        actor(),
        actor(1, key="data"),
        actor(hp={"value": 10, "max": None}),
        {"units": [{"name": "Imp", "count": None, "hp": 10, "initiative": 3, "side": None}]},
    ],
)
def test_every_shape_gives_the_same_creature(document):
    assert read(document).units == [{"name": "Imp", "count": None, "hp": 10, "initiative": 3, "side": None}]


def test_a_bonus_of_zero_still_beats_dexterity():
    assert read({**MONSTER, "initiative_bonus": 0}).units[0]["initiative"] == 0


# Proficiency is +4 at challenge rating 9.
@pytest.mark.parametrize(
    ("formula", "total"),
    [("@prof * 2", 10), ("floor(@prof / 3) + @abilities.con.mod", 6), ("", 2), ("-3", -1)],
)
def test_foundry_formulas_are_worked_out(formula, total):
    assert read(actor(formula)).units[0]["initiative"] == total


@pytest.mark.parametrize("formula", ["1d4", "@scale.bard.die", "9**9**9", "1/0", "exit()"])
def test_a_formula_that_cannot_be_worked_out_is_reported(formula):
    roster = read(actor(formula))
    assert roster.units[0]["initiative"] == 2
    assert roster.ignored == [f"Initiative bonuses that could not be worked out: '{formula}' of Imp."]


def test_a_wounded_hero_with_no_stored_maximum_gets_it_from_levels():
    steps = [{"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 2}}]
    fighter = {"type": "class", "system": {"levels": 3, "hitDice": "d10", "advancement": steps}}
    assert read(actor(hp={"value": 4, "max": None}, items=[fighter])).units[0]["hp"] == 13 + 9 + 5


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (actor(_stats={"systemId": "pf2e"}), "is for 'pf2e'"),
        ({"name": "Imp", "system": {"abilities": {"dex": {"mod": 3}}}}, "not a dnd5e actor"),
        ([MONSTER, {**MONSTER, "hit_points": "many"}], r"a, entry 2 \('Imp'\): HP must be"),
        ({"name": "a-package", "version": "1", "main": "x"}, "no HP or initiative"),
        ({"colour": "red"}, "no creature"),
        ({"system": "x", "sides": []}, "is a scenario"),
    ],
)
def test_other_json_is_refused(document, message):
    with pytest.raises(BadInput, match=message):
        read(document)


def selection(name, kind, number, *inner, **wounds):
    profiles = "".join(
        f'<profile name="{who}"><characteristics><characteristic name="W">{value}</characteristic>'
        "</characteristics></profile>"
        for who, value in wounds.items()
    )
    return (
        f'<selection name="{name}" type="{kind}" number="{number}"><profiles>{profiles}</profiles>'
        f"<selections>{''.join(inner)}</selections></selection>"
    )


@pytest.mark.parametrize("zipped", [False, True])
def test_battlescribe_counts_models_at_any_depth(zipped):
    gunners = selection("Heavy team", "upgrade", 1, selection("Gunner", "model", 2))
    rifles = selection("Rifle", "upgrade", 4)
    boys = selection("Boy w/ axe", "model", 9)
    army = [
        selection("Battle size", "upgrade", 1),
        selection("Captain", "model", 1, rifles, Captain=5),
        selection("Squad", "unit", 1, selection("Trooper", "model", 4, rifles), gunners, Trooper=2),
        selection("Mob", "unit", 1, boys, selection("Boss", "model", 1), Boy=1, Boss=2),
        selection("Escort", "upgrade", 1, selection("Drone", "model", 3, Drone=1)),
        selection("Tank", "unit", 1, Tank=11),
    ]
    data = (
        '<roster xmlns="http://www.battlescribe.net/schema/rosterSchema"><forces><force><selections>'
        f"{''.join(army)}</selections></force></forces></roster>"
    )
    if zipped:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("army.ros", data)
        data = buffer.getvalue()
    roster = read_roster(data, "a")
    assert [(unit["name"], unit["count"], unit["hp"]) for unit in roster.units] == [
        ("Captain", 1, 5),
        ("Squad", 6, 2),
        ("Boy w/ axe", 9, 1),
        ("Boss", 1, 2),
        ("Drone", 3, 1),
        ("Tank", 1, 11),
    ]
    assert roster.ignored == ["Selections that hold no models: Battle size."]
