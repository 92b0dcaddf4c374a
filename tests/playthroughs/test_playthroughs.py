import pytest
from playthroughs.regenerate import FOLDER, playthrough

from turnsmith.files import catalogue


@pytest.mark.parametrize("system", catalogue.BUILT_IN)
def test_the_stored_game_is_still_the_one_played(system):
    stored = (FOLDER / f"{system}.txt").read_text(encoding="utf-8")
    assert playthrough(system) == stored, "If the change is meant, run python tests/playthroughs/regenerate.py"


def test_no_stored_game_is_left_without_a_system():
    assert {path.stem for path in FOLDER.glob("*.txt")} == set(catalogue.BUILT_IN)
