"""All seventeen systems on one fight, 2,000 games each on two cores, beside the yardstick."""

import json
import subprocess
import sys
import time

from yardstick import games_per_second

from turnsmith.build import describe

GAMES = 2000


def main() -> None:
    print(describe())
    yardstick = games_per_second()
    arguments = ["compare", "dagger-lords", "--systems", "all", "--games", str(GAMES), "--seed", "1", "--jobs", "2"]
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-m", "turnsmith", *arguments, "--json"])
    seconds = time.perf_counter() - start
    systems = json.loads(printed)["systems"]
    for name, entry in systems.items():
        print(f"  {name:20} {entry['games'] / entry['timing']['seconds']:8,.0f} games a second in one worker")
    games = sum(entry["games"] for entry in systems.values())
    print(f"yardstick: {yardstick:,.0f} games a CPU second, so {games / yardstick:.1f} s for as many on one core")
    print(f"{len(systems)} systems, {games:,} games, two cores: {seconds:.1f} s (target 30 s)")


if __name__ == "__main__":
    main()
