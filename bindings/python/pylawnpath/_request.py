"""What is asked, in the form that the native half takes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import Refused
from ._grid import Dock, Grid


class Request(NamedTuple):
    plan: NDArray[np.float64]
    headings: NDArray[np.float64]
    blade: list[bool]
    speeds: NDArray[np.float64]
    via: NDArray[np.float64]
    dock: Dock | None
    options: dict[str, str]


def request(
    grid: Grid,
    poses: ArrayLike,
    options: dict[str, str],
    via: ArrayLike = (),
    blade: ArrayLike = (),
    speeds: ArrayLike = (),
) -> Request:
    plan = rows("route", poses)
    headings = plan[:, 2] if plan.shape[1] == 3 else np.empty(0)
    is_on = [bool(value > 0) for value in _column("blade", blade, len(plan))]
    own_speeds = _column("speeds", speeds, len(plan))
    return Request(plan[:, :2], headings, is_on, own_speeds, rows("via", via)[:, :2], grid.station, options)


def native(grid: Grid) -> _core.Grid:
    if not isinstance(grid, Grid):
        raise TypeError(f"grid must come from read_map or Grid(values, resolution), not be a {type(grid).__name__}")
    return grid._native


def rows(name: str, values: ArrayLike) -> NDArray[np.float64]:
    array = np.array(values, dtype=np.float64, ndmin=1)
    if len(array) == 0:
        return np.empty((0, 2))
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise Refused(
            f"{name} must hold x, y or x, y, yaw for each pose, but its shape is {array.shape}", "invalid_plan"
        )
    return array


def _column(name: str, values: ArrayLike, poses: int) -> NDArray[np.float64]:
    array = np.array(values, dtype=np.float64)
    if array.shape not in ((0,), (poses,)):
        raise Refused(f"{name} must hold a value for each of {poses} poses, not have shape {array.shape}", "invalid_plan")
    return array
