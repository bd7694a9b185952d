"""What is asked, in the form that the native half takes."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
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
    function: str,
    grid: Grid,
    poses: ArrayLike,
    options: Mapping[str, Any],
    via: ArrayLike = (),
    blade: ArrayLike = (),
    speeds: ArrayLike = (),
    known: Collection[str] = _options.NAMES,
) -> Request:
    texts, dock = _options.as_text(function, options, known), grid.station
    if (file := options.get("params")) is not None:
        own_texts, settings, own_dock = _core.read_parameters(file)
        texts, dock = own_texts | texts, Dock(*own_dock) if own_dock else dock
        if unused := [name for name in settings if name in grid._unset]:
            warn(
                f"{file}: the garden was read without its {' and '.join(unused)}. Give read_map params too",
                stacklevel=3,
            )
    plan = rows("route", poses)
    headings = plan[:, 2] if plan.shape[1] == 3 else np.empty(0)
    is_on = [bool(value > 0) for value in _column("blade", blade, len(plan))]
    own_speeds = _column("speeds", speeds, len(plan))
    return Request(plan[:, :2], headings, is_on, own_speeds, rows("via", via)[:, :2], dock, texts)


def position(grid: Grid, asked: Request, name: str, place: str | ArrayLike) -> tuple[float, float]:
    if isinstance(place, str):
        return asked.dock.position if asked.dock and place == "dock" else grid.place(place)
    x, y = rows(name, [np.asarray(place)])[0, :2]
    return x, y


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
        raise Refused(
            f"{name} must hold a value for each of {poses} poses, not have shape {array.shape}", "invalid_plan"
        )
    return array
