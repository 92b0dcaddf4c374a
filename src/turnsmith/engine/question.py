"""An open question: what the game is waiting for, and from whom."""

from typing import Any, Final

from turnsmith.engine.actors import Actor

# Keys with a fixed meaning.
ROLL_FOR_ME: Final = "roll"
WITHDRAW: Final = "withdraw"
CLAIM: Final = "claim"
CLOSE: Final = "close"
GO_ON: Final = "go-on"


class Prompt:
    """One actor's part of a question. `options` are (key, label); `free` describes other legal answers."""

    def __init__(
        self, who: Actor, text: str, options: list[tuple[str, str]], free: list[dict[str, Any]] | None = None
    ) -> None:
        self.who = who
        self.text = text
        self.options = options
        self.free = free or []
        self.given: str | None = None  # a sealed answer or a claim, held until the question closes


class Question:
    """`kind` is choose, action, sealed, window, roll, draw or pause."""

    def __init__(self, kind: str, ask: str, prompts: list[Prompt]) -> None:
        self.kind = kind
        self.ask = ask
        self.prompts = prompts


class Waiting(BaseException):
    """Raised through the rule when the journal runs out at a question for a person."""
