import pytest
from support import Script, fight

from turnsmith.cli.screen.board import draw_board
from turnsmith.cli.screen.cast import Cast
from turnsmith.cli.screen.maps import draw_map
from turnsmith.cli.screen.panels import draw_panel
from turnsmith.files.scenarios import load

NOBODY = Cast({"sides": [], "units": [], "players": []})


def drawn(kind, rows, most=20):
    blank = {"side": None, "note": "", "value": None, "depth": 0, "state": "", "tags": []}
    panel = {"kind": kind, "title": "T", "unit": "AP", "rows": [{**blank, **row} for row in rows]}
    return [line.plain for line in draw_panel(panel, NOBODY, most)[1:]]


def test_a_tree_joins_each_row_to_its_parent():
    rows = [{"label": label, "depth": depth} for label, depth in zip("abcdef", [0, 1, 2, 2, 1, 2], strict=True)]
    assert drawn("tree", rows) == ["  a", "  ├ b", "  │ ├ c", "  │ └ d", "  └ e", "    └ f"]


def test_a_track_runs_from_the_lowest_value_to_the_highest():
    top, bottom = drawn("track", [{"label": "a", "value": 9, "state": "now"}, {"label": "b", "value": -2}])
    assert (top, bottom) == ("▶ a   9 AP  ───────────●", "  b  -2 AP  ●───────────")


def test_bids_show_stakes_and_a_stack_points_at_its_top():
    assert drawn("bids", [{"label": "a", "value": 2, "tags": ["out"]}]) == ["  a  2 AP  ●●  [out]"]
    assert drawn("stack", [{"label": "a", "note": "move"}, {"label": "b"}]) == ["▶ a  move", "  b"]


def test_a_long_list_is_cut_around_whoever_acts():
    rows = [{"label": str(place), "state": "now" if place == 30 else ""} for place in range(50)]
    assert drawn("list", rows, 3) == ["  29", "▶ 30", "  31", "  and 47 more"]


def test_units_stand_where_they_are_and_none_hides_another():
    sides = {"Red": [{"name": "A", "at": [4, 8], "count": 2}], "Blue": [{"name": "B", "at": [24, 0]}]}
    shown = Script(fight("dagger-lords", sides)).view(host=True)
    ruler, *rows = [line.plain for line in draw_map(shown, Cast(shown), None, 13, 40)]
    assert rows[4].startswith(" 8")
    assert (rows[4].index("R1"), rows[0].index("B1")) == (ruler.index("4"), ruler.index("24"))
    assert "R2" in "".join(rows)


def test_a_dungeon_is_drawn_square_for_square():
    shown = Script(load("doria")).view(host=True)
    rows = [line.plain[3:] for line in draw_map(shown, Cast(shown), None, 99, 99)[1:]]
    for y, squares in enumerate(shown["map"]["rows"]):
        assert [rows[y][2 * x] == "█" for x in range(len(squares))] == [square == "#" for square in squares]
    x, y = map(int, shown["units"][0]["at"])
    assert rows[y][2 * x : 2 * x + 2] == Cast(shown).marks[shown["units"][0]["id"]]


@pytest.mark.parametrize("width", [30, 80, 160])
def test_a_big_battle_fits_the_width(width):
    shown = Script(load("midnight-dark", sides=4, units=60)).view(host=True)
    assert max(line.cell_len for line in draw_board(shown, width, 30)) <= width
