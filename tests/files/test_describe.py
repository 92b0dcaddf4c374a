import pytest

import turnsmith


@pytest.mark.parametrize(("system", "standing"), [("dagger-lords", "rule"), ("optional-core", "house")])
def test_the_skirmish_rules_are_credited_only_to_their_own_designer(system, standing):
    listed = next(arena for arena in turnsmith.describe(system)["arenas"] if arena["name"] == "skirmish")
    for described in (listed, turnsmith.check(system)):
        assert [option["standing"] for option in described["options"] if option["key"] == "to_hit"] == [standing]
        assert [rule["standing"] for rule in described["rules"] if "hits on 4+" in rule["text"]] == [standing]
