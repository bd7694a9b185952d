from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = ["Grid", "make_route", "parameters", "plan", "read_map"]

_Dock: TypeAlias = tuple[tuple[float, float], float | None, list[tuple[float, float]]]

@final
class Grid:
    def __new__(
        cls,
        values: NDArray[np.int8],
        resolution: float,
        origin: tuple[float, float, float],
        body_values: NDArray[np.int8] | None,
    ) -> Grid: ...
    def values(self) -> NDArray[np.int8]: ...
    def body_values(self) -> NDArray[np.int8] | None: ...
    def resolution(self) -> float: ...
    def origin(self) -> tuple[float, float, float]: ...

def read_map(
    path: str | PathLike[str],
    resolution: float | None,
    margin: float | None,
    datum: tuple[float, float] | None,
    projection: str | None,
    metres: bool,
) -> tuple[Grid, list[str], _Dock | None, tuple[float, float] | None]: ...
def make_route(
    grid: Grid,
    plan: NDArray[np.float64],
    headings: NDArray[np.float64],
    via_points: NDArray[np.float64],
    options: dict[str, str],
) -> dict[str, Any]: ...
def plan(
    grid: Grid, start: tuple[float, float], goal: tuple[float, float], tight_ends: bool, options: dict[str, str]
) -> NDArray[np.float64]: ...
def parameters() -> list[tuple[str, str, str]]: ...
