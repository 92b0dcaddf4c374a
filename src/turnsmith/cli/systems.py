"""`turnsmith systems`: the catalogue, or one system's rules and options."""

from typing import Annotated

import typer

from turnsmith.cli.shared import JsonOpt, console, print_json


def systems(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="A system, an arena, or a house rule's .py file.")
    ] = None,
    as_json: JsonOpt = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a reference page.")] = False,
) -> None:
    """List the systems, or show one's rules and options with their standing."""
    from turnsmith.files import catalogue, describe

    if name is None and not markdown:
        document = {"systems": describe.list_systems()}
    elif name is not None and name.strip().lower() in catalogue.ARENAS:
        document = {"arenas": [describe.describe_arena(name)]}
    else:
        names = catalogue.BUILT_IN if name is None else [name]
        document = {"systems": [describe.describe_system(catalogue.find_system(each, True)) for each in names]}
    if as_json:
        print_json(document)
    elif markdown:
        from turnsmith.files.reference import reference_page

        arenas = [describe.describe_arena(each) for each in catalogue.ARENAS] if name is None else []
        print(reference_page(document.get("systems", []), document.get("arenas", arenas)), end="")
    else:
        from turnsmith.cli import sheets

        if name is None:
            sheets.show_catalogue(console(), document["systems"])
        elif "arenas" in document:
            sheets.show_arena(console(), document["arenas"][0])
        else:
            sheets.show_system(console(), document["systems"][0])
