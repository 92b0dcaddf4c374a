"""A pool of d12s against a target: dice add up in groups, and each group that reaches it is a success."""

from collections.abc import Sequence
from typing import Any, Final

from turnsmith.rules import INFERRED, RULE, RULING, Dice, Game, Option, die

IF_REACHED: Final = "if-reached"
ALWAYS: Final = "always"
TWO_DICE: Final = "two-dice"

DIE_SIDES: Final = Option("die_sides", 12, "Faces on a test die. Its top face is the natural 12.", RULE, low=2, high=20)
TWELVE_ADDS: Final = Option("twelve_adds", 1, "Successes that each natural 12 adds.", INFERRED, low=0, high=2)
TWELVES: Final = Option("twelves", IF_REACHED, "How a natural 12 is read. This matters only above target 12.", RULING,
choices={
    IF_REACHED: "it adds its success only if some group reaches the target",
    ALWAYS: "it always adds its success",
    TWO_DICE: "it counts as two dice",
})  # fmt: skip
GROUPING_OPTIONS: Final[list[Option[Any]]] = [DIE_SIDES, TWELVE_ADDS, TWELVES]


class Scoring:
    """How a roll is read. Faces are always given highest first, as `table.roll_each` returns them."""

    def __init__(self, reading: str = IF_REACHED, sides: int = 12, adds: int = 1) -> None:
        self.reading = reading
        self.sides = sides
        self.adds = adds

    def pool(self, rating: int) -> Dice:
        return rating * die(self.sides)

    def successes(self, faces: list[int], target: int) -> int:
        return self.score(count_groups(self.dice(faces), target), self.twelves(faces))

    def twelves(self, faces: list[int]) -> int:
        count = 0
        while count < len(faces) and faces[count] == self.sides:
            count += 1
        return count

    def dice(self, faces: list[int]) -> list[int]:
        """What there is to group."""
        return [self.sides] * (self.twelves(faces) * self.adds) + faces if self.reading == TWO_DICE else faces

    def score(self, groups: int, twelves: int) -> int:
        if self.reading == ALWAYS or (self.reading == IF_REACHED and groups > 0):
            return groups + twelves * self.adds
        return groups

    def working(self, faces: list[int], target: int) -> str:
        """The score in words, such as "9+1 and 8+2"."""
        groups = best_groups(self.dice(faces), target)
        parts = ["+".join([str(face) for face in group]) for group in groups]
        added = self.successes(faces, target) - len(groups)
        if added:
            several = self.twelves(faces) > 1
            parts.append(f"{added} for {'the' if several else 'a'} natural {self.sides}{'s' if several else ''}")
        if not parts:
            return f"{sum(self.dice(faces))} in all falls short of {target}"
        return parts[0] if len(parts) == 1 else ", ".join(parts[:-1]) + " and " + parts[-1]


def scoring(game: Game) -> Scoring:
    return Scoring(game.rule(TWELVES), game.rule(DIE_SIDES), game.rule(TWELVE_ADDS))


def successes(faces: Sequence[int], target: int, reading: str = IF_REACHED) -> int:
    """What these d12s, in any order, score against the target."""
    return Scoring(reading).successes(sorted(faces, reverse=True), target)


def count_groups(dice: list[int], target: int) -> int:
    """The most groups that each reach the target, using each die once."""
    alone = 0
    rest = 0
    for face in dice:
        if face >= target:
            alone += 1
        else:
            rest += face
    groups = min(rest // target, (len(dice) - alone) // 2)
    while groups > 1 and make_groups(dice[alone:], groups, target) is None:
        groups -= 1
    return alone + groups


def best_groups(dice: list[int], target: int) -> list[list[int]]:
    """One way of making the most groups. Dice that no group needs are left out."""
    groups: list[list[int]] = [[] for _ in range(count_groups(dice, target))]
    for at, place in enumerate(make_groups(dice, len(groups), target) or []):
        groups[place].append(dice[at])
    return groups


def make_groups(dice: list[int], wanted: int, target: int) -> list[int] | None:
    """The group that each die goes to, until `wanted` groups reach the target. None if they cannot."""
    spare = sum(dice) - wanted * target
    places: list[int] = []
    return places if spare >= 0 and _deal(dice, [target] * wanted, wanted, spare, places) else None


def _deal(dice: list[int], needs: list[int], short: int, spare: int, places: list[int]) -> bool:
    """Try the next die in each group that is still short. `spare` pips may be lost by overshooting."""
    if not short:
        return True
    face = dice[len(places)]
    for place in range(len(needs)):
        need = needs[place]
        lost = face - need if face > need else 0
        if need > 0 and lost <= spare and needs.index(need) == place:
            needs[place] = need - face
            places.append(place)
            if _deal(dice, needs, short - 1 if face >= need else short, spare - lost, places):
                return True
            places.pop()
            needs[place] = need
    return False


def counted(number: int, one: str, several: str = "") -> str:
    """A number with its noun: "1 success", "2 successes"."""
    return f"{number} {one if number == 1 else several or one + 's'}"
