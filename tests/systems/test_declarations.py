"""What the systems and arenas declare must agree with one another, and claim no more than their designers said."""

import pytest

from turnsmith.files import catalogue
from turnsmith.files.describe import describe_arena
from turnsmith.files.scenarios import load
from turnsmith.rules import HOUSE, INFERRED, RULE

SYSTEMS = {name: catalogue.find_system(name) for name in catalogue.BUILT_IN}
ARENAS = {name: catalogue.find_arena(name)() for name in ("skirmish", "dungeon", "tabletop")}
BOTH = {**SYSTEMS, **ARENAS}


def test_a_key_takes_the_same_kind_of_value_everywhere():
    kinds = {}
    for name, holder in BOTH.items():
        for option in [*holder.options, *holder.unit_keys]:
            assert kinds.setdefault(option.key, option.kind) == option.kind, f"{option.key} in {name}"
            assert (option.kind == "dice") >= option.key.endswith(("_dice", "_die")), f"{option.key} in {name}"


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("activation-test", set()),
        ("new-adventures", set()),
        ("tabletop", set()),
        ("dungeon", {"walk_ap", "jump_ap", "search_ap", "glance_ap"}),
    ],
)
def test_a_borrowed_number_is_not_shown_as_the_designers(name, published):
    options = [*BOTH[name].options, *BOTH[name].unit_keys]
    assert {option.key for option in options if option.standing in (RULE, INFERRED)} == published


def test_d20_says_who_rolls():
    assert load("d20", rules={"ordered": "side"}).clauses()[0].text.startswith("Each side rolls")


@pytest.mark.parametrize(("system", "standing"), [("doria", RULE), ("d20", HOUSE)])
def test_the_price_of_a_jump_is_a_rule_only_in_doria(system, standing):
    shown = {option["key"]: option["standing"] for option in describe_arena("dungeon", SYSTEMS[system])["options"]}
    assert (shown["jump_ap"], shown["to_hit"]) == (standing, HOUSE)
