"""Runs the command in this process, as a shell would."""

import contextlib
import io
import sys
from dataclasses import dataclass
from unittest.mock import patch

from turnsmith.cli.main import main


@dataclass
class Ran:
    code: int
    out: str
    err: str


def turnsmith(*args, typed=()):
    """`typed` are the lines piped to it."""
    stdin = io.TextIOWrapper(io.BytesIO("".join(f"{line}\n" for line in typed).encode()))
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n", write_through=True) for _ in range(2))
    code = 0
    with (
        patch.object(sys, "argv", ["turnsmith", *map(str, args)]),
        patch.object(sys, "stdin", stdin),
        patch.dict("os.environ", {"COLUMNS": "120", "NO_COLOR": "1"}),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return Ran(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
