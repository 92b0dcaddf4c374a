"""The open question, and the help that goes with it."""

from collections.abc import Sequence

from rich.text import Text

from turnsmith.cli.ink import ink, sign
from turnsmith.cli.screen.cast import Cast
from turnsmith.cli.screen.typed import EDIT_USAGE, numbered
from turnsmith.engine.views import Json

_FREE = {"point": "move X Y", "square": "move X Y", "cost": "do attack|move|other COST NAME"}
_MOST_NUMBERS = 12  # a longer run of them is given as a range
COMMANDS = {
    "odds": "the odds of each option",
    "undo": "take back the last answer or edit",
    "redo": "give it again",
    "skip": "nobody interrupts for the rest of this round",
    "look": "the whole board; `look all` shows hidden units too",
    "story": "the game so far",
    "rules": "the rules in force",
    "dice": "switch between rolled for you and typed in",
    "help": "this list",
    "quit": "stop; the game is already saved",
}


def draw_question(kind: str, prompts: Sequence[Json], cast: Cast, width: int) -> list[Text]:
    """`prompts` are those being put now: one, or all who may jump in at a window."""
    prompt = prompts[0]
    text, options = prompt["text"] or f"{prompt['name']}, choose.", prompt["options"]
    hints = [f"Enter for {numbered(options)[0]}"]
    if kind == "window":
        if len(prompts) > 1 and prompt["name"] in text:
            before, _, after = text.rpartition(prompt["name"])
            text = f"{before}anyone{after}"
        options = [{"key": each["who"], "label": each["name"]} for each in prompts]
        hints = ["Enter for nobody", "one or more numbers" if len(prompts) > 1 else "1 for yes", "skip"]
    elif kind == "roll":
        options, hints = [], [prompt["free"][0]["help"].rstrip("."), "Enter to have it rolled"]
    elif kind == "sealed":
        hints.insert(0, "Sealed: what you type is not shown")
    else:
        hints += [_FREE.get(free["form"], free["example"]) for free in prompt["free"]]
    hints += ["odds", "undo", "help"]
    lines = [ink(text, f"bold {cast.colour(prompt['who'])}"), *draw_options(options, cast, width)]
    return [*lines, ink(sign(" · ").join(hints), "dim")]


def draw_options(options: Sequence[Json], cast: Cast, width: int) -> list[Text]:
    """Short options share lines."""
    numbers = numbered(options)
    if numbers == [option["key"] for option in options]:
        options = sorted(options, key=lambda option: int(option["key"]))
        numbers = numbered(options)
        if len(numbers) > _MOST_NUMBERS and int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1:
            return [Text.assemble("  Any number from ", (numbers[0], "bold cyan"), " to ", (numbers[-1], "bold cyan"))]
    cells = []
    for number, option in zip(numbers, options, strict=True):
        mark = Text(" ") + cast.mark(option["key"]) if option["key"] in cast.marks else Text()
        label = "" if option["label"] == number else option["label"]
        cells.append(Text.assemble((number.rjust(2 + max(map(len, numbers))), "bold cyan"), "  ", ink(label), mark))
    room = max((cell.cell_len for cell in cells), default=0) + 2
    depth = -(-len(cells) // max(1, width // room))
    rows = [Text.assemble(*(c + Text(" " * (room - c.cell_len)) for c in cells[row::depth])) for row in range(depth)]
    for row in rows:
        row.rstrip()
    return rows


def draw_help(commands: Sequence[Json]) -> list[Text]:
    """`commands` are the system's own that can be given now."""
    lines = [ink("Answer with an option's number or its words. At any question:", "bold")]
    lines += [Text.assemble((f"  {name:7}", "cyan"), told) for name, told in COMMANDS.items()]
    lines.append(ink("As the host. A UNIT is a name, or a mark such as R1:", "bold"))
    short = [usage for usage in EDIT_USAGE.values() if len(usage) < 24]
    lines += [
        ink("  " + "".join(f"{usage:25}" for usage in short[at : at + 3]), "cyan") for at in range(0, len(short), 3)
    ]
    lines += [ink(f"  {usage}", "cyan") for usage in EDIT_USAGE.values() if usage not in short]
    if commands:
        lines.append(ink("This system's own:", "bold"))
        room = max(len(command["key"]) for command in commands) + 2
        lines += [Text() + ink(f"  {each['key']:{room}}", "cyan") + ink(each["label"]) for each in commands]
    return [*lines, ink("Start with / if a command has the same name as an option.", "dim")]
