"""Lays the map, the forces and the panels out across the terminal."""

from itertools import zip_longest

from rich.text import Text

from turnsmith.cli.ink import ink, sign
from turnsmith.cli.screen.cast import Cast
from turnsmith.cli.screen.maps import draw_map
from turnsmith.cli.screen.panels import draw_forces, draw_panel
from turnsmith.engine.views import Json

Block = list[Text]

_GUTTER = 3
_LEAST_MAP = 13
_LIST_ROWS = (24, 18, 14, 10, 8, 6)


def draw_board(shown: Json, width: int, height: int, reach: Json | None = None) -> Block:
    """Long lists are cut down, around whoever is acting, until the board fits `height` or they can go no shorter."""
    cast = Cast(shown)
    ground = draw_map(shown, cast, reach, max(_LEAST_MAP, height - 6), width // 2 - 2)
    for most in (height, *(rows for rows in _LIST_ROWS if rows < height)):
        blocks = [ground, draw_forces(shown, cast, max(most, len(ground) - 2 * len(shown["sides"])))]
        blocks += [draw_panel(panel, cast, most) for panel in shown["panels"]]
        lines = [_title(shown, cast, width), *_packed([block for block in blocks if block], width)]
        if len(lines) <= height:
            break
    for line in lines:
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
    return lines


def _title(shown: Json, cast: Cast, width: int) -> Text:
    parts = [ink(shown["title"], "bold")]
    if shown["round"]:
        parts.append(ink(f"{shown['round_name']} {shown['round']}"))
    if shown["turn"]:
        parts.append(ink(shown["turn"]["name"], f"bold {cast.colour(shown['turn']['side'])}"))
    title = Text.assemble((sign("── "), "dim"), Text.assemble((sign(" · "), "dim")).join(parts), " ")
    return title + ink(sign("─") * (width - title.cell_len), "dim")


def _packed(blocks: list[Block], width: int) -> Block:
    """Each block goes wherever it adds least to the height: beside the others, or under one of them."""
    columns: list[Block] = [blocks[0]]
    too_wide = []
    for block in blocks[1:]:
        layouts = [[*columns[:at], [*column, Text(), *block], *columns[at + 1 :]] for at, column in enumerate(columns)]
        layouts.append([*columns, block])
        fitting = [layout for layout in layouts if sum(_width(c) + _GUTTER for c in layout) - _GUTTER <= width]
        if fitting:
            columns = min(fitting, key=lambda layout: max(map(len, layout)))
        else:
            too_wide.append(block)
    return _side_by_side(columns) + ([Text(), *_packed(too_wide, width)] if too_wide else [])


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
