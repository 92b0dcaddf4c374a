"""What requests may carry, and the outline of what comes back."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from turnsmith.engine.edits import EDITS
from turnsmith.files.text import clean_name

Json = dict[str, Any]

Id = Annotated[str, Field(max_length=600)]
Name = Annotated[str, Field(max_length=100), AfterValidator(clean_name)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def given(self, *leave_out: str) -> Json:
        return self.model_dump(exclude_none=True, exclude=set(leave_out))


class Settings(Body):
    name: Name | None = None
    seats: dict[Id, Literal["person", "host", "bot"]] | None = Field(None, description="By player id.")
    typed_dice: bool | None = Field(None, description="People are asked for their rolls.")
    window_seconds: float | None = Field(None, ge=0, le=60, description="The least time to interrupt in.")
    turn_seconds: int | None = Field(None, ge=0, le=3600, description="When the clock nudges; 0 for never.")


class NewTable(Settings):
    scenario: Json = Field(description="As in a scenario file. With no sides, the system's starter.")


class ScenarioBody(Body):
    scenario: Json


class Retryable(Body):
    request: str | None = Field(None, max_length=64, description="Any unique text. A repeat is not done again.")


class AtQuestion(Retryable):
    question: Id = Field(description="`question.id` from the screen.")


class Answer(AtQuestion):
    who: Id
    key: str = Field(max_length=4000)


class Step(Retryable):
    question: Id | None = Field(None, description="If given, refuse when the game has moved on.")


class Edit(Retryable):
    edit: str = Field(max_length=40, description="; ".join(f"{kind}: {fields}" for kind, fields in EDITS.items()))
    who: Id | None = None
    amount: int | None = None
    unit: Json | None = None
    before: Id | None = None
    name: Id | None = None
    until: Id | None = None
    turn_of: Id | None = None
    resource: Id | None = None
    command: Id | None = None
    target: str | None = Field(None, max_length=4000)


class Claim(Body):
    player: Id


class Phones(Body):
    open: bool


class KeptUnit(Body):
    unit: Json


class Screen(BaseModel):
    """One device's view of a table. The HTTP reference describes every key."""

    model_config = ConfigDict(extra="allow")

    now: float
    role: Literal["host", "seat", "onlooker"]
    round: int
    over: bool
    turn: Json | None
    question: Json | None
    sides: list[Json]
    players: list[Json]
    units: list[Json]
    panels: list[Json]
    events: list[Json]


class Problem(BaseModel):
    error: str
    code: str
