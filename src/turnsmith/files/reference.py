"""The reference page for systems and arenas, as Markdown, from their descriptions."""

from collections.abc import Iterable, Iterator

from turnsmith.engine.options import STANDINGS
from turnsmith.files.describe import Json, value_text


def reference_page(systems: list[Json], arenas: list[Json]) -> str:
    return "\n\n".join(filter(None, _blocks(systems, arenas))) + "\n"


def _blocks(systems: list[Json], arenas: list[Json]) -> Iterator[str]:
    yield "# Systems and arenas"
    yield (
        "`turnsmith systems --markdown` writes this page from what each rule declares. Set an option with "
        "`--set KEY=VALUE` or under `[rules]`, and a habit with `--bot tactician:HABIT=VALUE`."
    )
    yield _table(["System", "In brief"], ([f"[{s['name']}](#{s['name']})", s["summary"]] for s in systems))
    yield _table(["Arena", "In brief"], ([f"[{a['name']}](#{a['name']})", a["summary"]] for a in arenas))
    yield _table(["Standing", "Meaning"], map(list, STANDINGS.items()))
    for system in systems:
        least, most = system["sides"]
        yield f"## {system['name']}"
        yield f"**{system['title']}.** {system['summary']}"
        source = f"Source: {system['source'].rstrip('.')}. " if system["source"] else ""
        sides = least if least == most else f"{least} to {most}"
        yield f"{source}Sides: {sides}. Default arena: {system['arena']}."
        yield from _declared(system)
        yield _options("Side key", system["side_keys"])
        presets = system["presets"].items()
        yield _table(["Preset", "Sets"], ([f"`{name}`", _settings(values)] for name, values in presets))
        yield _table(["Power", "Effect"], ([f"`{each['name']}`", each["help"]] for each in system["powers"]))
        yield _table(["Command in play", "Effect"], ([f"`{c['key']}`", c["label"]] for c in system["commands"]))
        habits = next(bot["habits"] for bot in system["bots"] if bot["name"] == "tactician")
        yield _table(["Tactician's habit", "Default", "Meaning"], (_option(habit) for habit in habits))
    for arena in arenas:
        yield f"## {arena['name']}"
        yield f"An arena. {arena['summary']}"
        yield from _declared(arena)


def _declared(entry: Json) -> Iterator[str]:
    yield _table(["Standing", "Rule"], ([rule["standing"], rule["text"]] for rule in entry["rules"]))
    yield _options("Option", entry["options"])
    yield _options("Unit key", entry["unit_keys"])


def _options(title: str, options: list[Json]) -> str:
    return _table([title, "Default", "Meaning", "Standing"], ([*_option(each), each["standing"]] for each in options))


def _option(option: Json) -> list[str]:
    meaning = option["help"]
    if option["choices"]:
        choices = (f"`{name}`: {told}" if told else f"`{name}`" for name, told in option["choices"].items())
        meaning += f" {'; '.join(choices)}."
    elif (option["low"], option["high"]) != (None, None):
        meaning += f" {option['takes'].capitalize()}."
    return [f"`{option['key']}`", f"`{value_text(option['default'])}`", meaning]


def _settings(values: Json) -> str:
    return ", ".join(f"`{key} = {value_text(value)}`" for key, value in values.items())


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines]) if lines else ""
