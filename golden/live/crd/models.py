"""A resource as pydantic describes it, and a value of it as pydantic writes it."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"


class Card(BaseModel):
    method: Literal["card"]
    digits: Annotated[str, Field(pattern=r"^\d{4}$")]


class Cash(BaseModel):
    method: Literal["cash"]
    change: bool


class Part(BaseModel):
    name: str
    parts: list["Part"] = []


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid")

    note: str | None = None
    colour: Colour | None = None
    ports: list[int | str]
    share: Annotated[float, Field(gt=0, lt=1)]
    settings: dict[str, Any]
    anything: Any
    tags: set[str]
    corner: tuple[int, int]
    payment: Annotated[Card | Cash, Field(discriminator="method")]
    made: datetime
    part: Part


class Resource(BaseModel):
    spec: Spec


SAMPLE = Resource(
    spec=Spec(
        ports=[80, "http"],
        share=0.5,
        settings={"a": {"b": [1, None]}, "c": None},
        anything=None,
        tags={"a"},
        corner=(1, 2),
        payment=Card(method="card", digits="1234"),
        made=datetime(2024, 1, 2, tzinfo=UTC),
        part=Part(name="a", parts=[Part(name="b", parts=[Part(name="c")])]),
    )
)
