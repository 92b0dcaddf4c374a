"""Bars for the terminal's small charts."""

import sys

_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(share: float, width: int = 30) -> str:
    """A bar for a share from 0 to 1, padded to its full width."""
    eighths = round(max(0.0, min(1.0, share)) * width * 8)
    if "utf" not in (sys.stdout.encoding or "").lower():
        return ("#" * round(eighths / 8)).ljust(width)
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()).ljust(width)
