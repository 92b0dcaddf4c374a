"""The baseline: the one-off script that a designer would write instead of using an engine.

Two gangs of three brawl by Dagger Lords' combat rules. There are no wagers or interrupts, and nothing is recorded.
"""

import math
import random
import time

MOVE, REACH, HP = 6, 2, 3
DAMAGE_BY_FACE = (0, 0, 0, 1, 1, 3)


def take_action(model: list[float], enemies: list[list[float]], dice: random.Random) -> None:
    _, x, y = model
    distances = [math.hypot(enemy[1] - x, enemy[2] - y) for enemy in enemies]
    targets = [enemy for enemy, distance in zip(enemies, distances) if distance <= REACH]  # noqa: B905
    if targets:
        if dice.randint(1, 6) > 3:
            target = min(targets)
            target[0] -= DAMAGE_BY_FACE[dice.randint(1, 6) - 1]
            if target[0] <= 0:
                enemies.remove(target)
        return
    distance = min(distances)
    _, to_x, to_y = enemies[distances.index(distance)]
    part = min(MOVE, distance - REACH + 0.5) / distance
    model[1:] = x + (to_x - x) * part, y + (to_y - y) * part


def play_game(dice: random.Random) -> int:
    north = [[HP, x, 1.0] for x in (9.0, 12.0, 15.0)]
    south = [[HP, x, 23.0] for x in (9.0, 12.0, 15.0)]
    rounds = 0
    while north and south:
        rounds += 1
        ours = theirs = 0
        while ours == theirs:
            ours = dice.randint(1, 6) + dice.randint(1, 6)
            theirs = dice.randint(1, 6) + dice.randint(1, 6)
        first, second = (north, south) if ours > theirs else (south, north)
        for gang, enemies in ((first, second), (second, first)):
            for model in gang:
                if enemies:
                    take_action(model, enemies, dice)
                if enemies:
                    take_action(model, enemies, dice)
        for model in north + south:
            model[0] = min(HP, model[0] + 1)
    return rounds


def games_per_second(games: int = 5000) -> float:
    dice = random.Random(1)
    start = time.process_time()
    for _ in range(games):
        play_game(dice)
    return games / (time.process_time() - start)


if __name__ == "__main__":
    print(f"{games_per_second():,.0f} games a second")
