"""What every method works with, and what it offers."""

from dataclasses import dataclass
from typing import Any, Protocol

from ..model import LoadedModel
from ..protocol import Json, Request
from .examples import Row
from .journal import Journal


@dataclass(frozen=True)
class Job:
    request: Request
    method: str
    settings: Json
    model: LoadedModel
    # PEFT's wrapper of the model's network.
    adapted: Any
    rows: list[Row]
    steps: int
    journal: Journal


class Method(Protocol):
    def measure(self, rows: list[Row]) -> list[Json]:
        """Figures for each row, which the client sums up."""

    def fit(self) -> None:
        """Takes the steps that the journal lacks."""
