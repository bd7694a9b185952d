from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._request import Request

__all__ = ["Grid", "check", "command", "make_route", "parameters", "plan", "read_map"]

_Dock: TypeAlias = tuple[tuple[float, float], float | None, list[tuple[float, float]]]

@final
class Grid:
    def __new__(
        cls,
        values: NDArray[np.int8],
        placement: tuple[float, tuple[float, float, float]] | None,
        body_values: NDArray[np.int8] | None,
    ) -> Grid: ...
    def values(self) -> NDArray[np.int8]: ...
    def body_values(self) -> NDArray[np.int8] | None: ...
    def resolution(self) -> float: ...
    def origin(self) -> tuple[float, float, float]: ...
    def is_placed(self) -> bool: ...

def read_map(
    path: str | PathLike[str],
    resolution: float | None,
    margin: float | None,
    datum: tuple[float, float] | None,
    projection: str | None,
    metres: bool,
) -> tuple[Grid, list[str], _Dock | None, tuple[float, float] | None]: ...
def command(words: list[str]) -> int: ...
def make_route(grid: Grid, asked: Request) -> dict[str, Any]: ...
def check(
    grid: Grid, asked: Request, pieces: list[tuple[tuple[float, float, float], float, float, int]]
) -> list[tuple[str, int, tuple[float, float], str]]: ...
def plan(
    grid: Grid, start: tuple[float, float], goal: tuple[float, float], tight_ends: bool, options: dict[str, str]
) -> NDArray[np.float64]: ...
def parameters() -> list[tuple[str, str, str]]: ...
