"""Lays the map, the forces and the panels out across the terminal."""

from itertools import product, zip_longest

from rich.text import Text

from turnsmith.cli.ink import ink, sign
from turnsmith.cli.screen.cast import Cast
from turnsmith.cli.screen.maps import draw_map
from turnsmith.cli.screen.panels import draw_forces, draw_panel
from turnsmith.engine.panels import STACK
from turnsmith.engine.views import Json

Block = list[Text]

_GUTTER = 3
_WEIGHED = 6  # blocks whose every arrangement is tried at once
_BELOW = 3
_LEAST_MAP = 9
_LIST_ROWS = (24, 18, 14, 10, 8, 6)


def draw_board(shown: Json, width: int, height: int, reach: Json | None = None) -> Block:
    """Long lists are cut down, around whoever is acting, until the board fits `height` or they can go no shorter."""
    cast = Cast(shown)
    ground = draw_map(shown, cast, reach, max(_LEAST_MAP, height - 3), width // 2 - 2)
    for most in (height, *(rows for rows in _LIST_ROWS if rows < height)):
        blocks = [ground, draw_forces(shown, cast, max(most, len(ground) - 2 * len(shown["sides"])))]
        blocks += [draw_panel(panel, cast, most) for panel in shown["panels"] if most == height or not _echo(panel)]
        lines = [_title(shown, cast, width), *_packed([block for block in blocks if block], width)]
        if len(lines) <= height:
            break
    for line in lines:
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
    return lines


def _echo(panel: Json) -> bool:
    """A stack of one only repeats the narration's last line, so it is the first thing to go."""
    return bool(panel["kind"] == STACK and len(panel["rows"]) == 1)


def _title(shown: Json, cast: Cast, width: int) -> Text:
    parts = [ink(shown["title"], "bold")]
    if shown["round"]:
        parts.append(ink(f"{shown['round_name']} {shown['round']}"))
    if shown["turn"]:
        parts.append(ink(shown["turn"]["name"], f"bold {cast.colour(shown['turn']['side'])}"))
    title = Text.assemble((sign("── "), "dim"), Text.assemble((sign(" · "), "dim")).join(parts), " ")
    return title + ink(sign("─") * (width - title.cell_len), "dim")


def _packed(blocks: list[Block], width: int) -> Block:
    """The shortest layout that fits: up to three columns, and under them whatever is too wide for one."""
    first, later = blocks[:_WEIGHED], blocks[_WEIGHED:]
    sizes = [(_width(block) + _GUTTER, len(block) + 1) for block in first]

    def cost(places: tuple[int, ...]) -> tuple[bool, int]:
        widths, heights = [0] * 4, [0] * 4
        for place, (across, down) in zip(places, sizes, strict=True):
            widths[place], heights[place] = max(widths[place], across), heights[place] + down
        return sum(widths[:_BELOW]) > max(width + _GUTTER, sizes[0][0]), max(heights[:_BELOW]) + heights[_BELOW]

    best = min(((0, *rest) for rest in product((1, 0, 2, _BELOW), repeat=len(first) - 1)), key=cost)
    columns: list[Block] = [[], [], [], []]
    for place, block in zip(best, first, strict=True):
        columns[place] += [Text(), *block] if columns[place] or place == _BELOW else block
    lines = _side_by_side([column for column in columns[:_BELOW] if column]) + columns[_BELOW]
    return lines + ([Text(), *_packed(later, width)] if later else [])


def _side_by_side(columns: list[Block]) -> Block:
    widths = [_width(column) + _GUTTER for column in columns]
    return [
        Text.assemble(
            *(Text.assemble(cell, " " * (room - cell.cell_len)) for cell, room in zip(row, widths, strict=True))
        )
        for row in zip_longest(*columns, fillvalue=Text())
    ]


def _width(block: Block) -> int:
    return max(line.cell_len for line in block)
