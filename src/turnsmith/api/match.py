"""One game, played an answer at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from turnsmith.api.scenarios import Json, as_scenario
from turnsmith.engine.game import Game
from turnsmith.engine.live import LiveGame
from turnsmith.engine.views import Viewer, view
from turnsmith.errors import BadInput, near_miss, quoted
from turnsmith.files.journals import JournalFile, read_journal, resume_game, start_game
from turnsmith.files.scenarios import Source


class Match:
    """Made by `play` or `resume`. Bots move at once; a refused answer raises IllegalAnswer and changes nothing."""

    def __init__(self, game: LiveGame, journal: Path | None) -> None:
        self._game = game
        self._file = None if journal is None else JournalFile(journal, game)

    @property
    def over(self) -> bool:
        return self._game.question is None

    @property
    def winner(self) -> str | None:
        winner = self._game.table.winner
        return None if winner is None else winner.name

    def view(self, player: str | None = None) -> Json:
        """What the named player may see, the open question included. With no name, what the host may."""
        seats = [] if player is None else _seats(self._game.table, [player])
        return view(self._game, Viewer(seats, host=player is None))

    def answer(self, who: str, key: str) -> None:
        """Give a prompt's `who` and one of its options' `key`. A window is shut by answer("host", "close")."""
        self._game.answer(who, str(key))
        self._save()

    def edit(self, edit: str, **fields: Any) -> None:
        """A host's edit, as in edit("damage", who="unit:Ogre", amount=2)."""
        self._game.edit({**fields, "edit": edit})
        self._save()

    def undo(self) -> None:
        self._game.undo()
        self._save()

    def redo(self) -> None:
        self._game.redo()
        self._save()

    def story(self) -> list[str]:
        """Everything narrated so far, as the host may read it."""
        return _story(self._game.records)

    def _save(self) -> None:
        if self._file is not None:
            self._file.save()


def play(
    scenario: Source,
    people: str | Sequence[str] = (),
    *,
    seed: int | None = None,
    game: int = 0,
    typed_dice: bool = False,
    journal: str | Path | None = None,
) -> Match:
    """`people` names the players who are not bots. With none, this is that `game` of the playtest with that seed."""
    if journal is not None and Path(journal).exists():
        raise BadInput(f"{journal} already exists. Resume it, or choose another name.")
    loaded = as_scenario(scenario)
    seats = _seats(Game(loaded), [people] if isinstance(people, str) else people)
    started = start_game(loaded, seats, seed=seed, number=game, typed_dice=typed_dice)
    return Match(started, None if journal is None else Path(journal))


def resume(journal: str | Path, *, allow_code: bool = False, rewind: bool = False) -> Match:
    """Go on with a saved game. After StaleJournal, `rewind` goes on from its last checkpoint."""
    return Match(resume_game(read_journal(Path(journal)), allow_code=allow_code, rewind=rewind), Path(journal))


def replay(journal: str | Path) -> list[str]:
    """A saved game's story, from its stored events alone."""
    return _story(read_journal(Path(journal)).records)


def _story(records: list[Json]) -> list[str]:
    return [told["text"] for told in map(Viewer(host=True).event, records) if told is not None]


def _seats(game: Game, names: Sequence[str]) -> list[str]:
    known = [player.name for player in game.players]
    for name in names:
        if name not in known:
            raise BadInput(f"There is no player {quoted(name)}. {near_miss(name, known)}")
    return [player.id for player in game.players if player.name in names]
