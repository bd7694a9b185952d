"""Maps."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from os import PathLike
from types import MappingProxyType
from typing import Any, Literal, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import Refused


class Dock(NamedTuple):
    """A charging station.

    Attributes:
        position: The (x, y) of the robot when it is docked.
        heading: Its yaw then, in radians, or None.
        path: The way in, from the lawn to the dock. It is empty for a straight approach.
    """

    position: tuple[float, float]
    heading: float | None
    path: list[tuple[float, float]]


class Grid:
    """An occupancy grid. It cannot be changed, and builds an index on first use, so keep it between routes.

    Args:
        values: Rows of whole numbers, as in a ROS OccupancyGrid: 0 is free, 1 to 99 a cost, 100 occupied and -1
            unknown. True is occupied, and what a masked array masks is unknown. Row 0 has the least y. They are copied.
        resolution: The side of a cell, in metres.
        origin: The (x, y, yaw) or (x, y) of the outer corner of cell (0, 0).
        body_values: Stricter values of the same shape, against which a body is proved. A polygon garden has them.

    Attributes:
        dock: The (x, y) of a polygon garden's dock, or None.
        station: That dock with its heading and path, or None. Set it to give any map a dock.
        datum: The (latitude, longitude) at x 0, y 0, or None.
        projection: How degrees become its metres: "enu" or "utm".
        warnings: What was suspect in its file.

    Raises:
        Refused: With the status "invalid_map".
    """

    dock: tuple[float, float] | None = None
    station: Dock | None = None
    datum: tuple[float, float] | None = None
    projection: str = "enu"
    warnings: Sequence[str] = ()
    # The places of a pickled garden, whose polygons are gone.
    _places: Mapping[str, tuple[float, float]] = MappingProxyType({})
    # The garden's settings that `read_map` was not told of.
    _unset: Collection[str] = ()

    def __init__(
        self,
        values: ArrayLike,
        resolution: float = 1.0,
        origin: Sequence[float] = (0.0, 0.0, 0.0),
        body_values: ArrayLike | None = None,
    ):
        if len(origin) not in (2, 3):
            raise Refused("origin must be (x, y, yaw) or (x, y)", "invalid_map")
        x, y, yaw = (*origin, 0.0)[:3]
        cells, body_cells = _cell_values(values), None if body_values is None else _cell_values(body_values)
        if body_cells is not None and body_cells.shape != cells.shape:
            raise Refused(f"body_values has the shape {body_cells.shape}, but values has {cells.shape}", "invalid_map")
        self._native = _core.Grid(cells, (resolution, (x, y, yaw)), body_cells)

    @cached_property
    def values(self) -> NDArray[np.int8]:
        """The cells, indexed [row, col]. The array is read-only."""
        values = self._native.values()
        values.flags.writeable = False
        return values

    @cached_property
    def body_values(self) -> NDArray[np.int8]:
        """The cells against which a body is proved. Unless it was given others, they are `values`."""
        values = self._native.body_values()
        if values is None:
            return self.values
        values.flags.writeable = False
        return values

    @property
    def resolution(self) -> float:
        """The side of a cell in metres, as the 32-bit number that ROS keeps."""
        return self._native.resolution()

    @property
    def origin(self) -> tuple[float, float, float]:
        """The (x, y, yaw) of the outer corner of cell (0, 0)."""
        return self._native.origin()

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """(left, right, bottom, top) of a grid with no yaw, for matplotlib's imshow with origin="lower"."""
        (x, y, _), (rows, cols) = self.origin, self.values.shape
        return x, x + cols * self.resolution, y, y + rows * self.resolution

    def place(self, name: str) -> tuple[float, float]:
        """The (x, y) of "dock", or of the most open place of a garden's area: its name, or "lawn0", "lawn1" and so on.

        Raises:
            Refused: With the names that there are, and their kinds.
        """
        if name == "dock" and self.station:
            return self.station.position
        return self._places.get(name) or self._native.place(name)

    def to_degrees(self, poses: ArrayLike) -> NDArray[np.float64]:
        """Rows of latitude, longitude for rows that begin with x, y.

        Raises:
            ValueError: If the grid has no `datum`.
        """
        if self.datum is None:
            raise ValueError("degrees need a map with a datum. Give one to read_map, or set grid.datum")
        positions = np.array(poses, dtype=np.float64, ndmin=2)[:, :2].tolist()
        return np.array(_core.to_degrees(positions, self.datum, self.projection)).reshape(-1, 2)

    def __repr__(self) -> str:
        return f"<Grid of shape {self.values.shape}, resolution {self.resolution:g}, origin {self.origin}>"

    def __reduce__(self) -> tuple[object, ...]:
        placement = (self.resolution, self.origin) if self._native.is_placed() else None
        state = {name: getattr(self, name) for name in ("dock", "station", "datum", "projection", "warnings", "_unset")}
        state["_places"] = {**self._places, **self._native.places()}
        return _restored, (self.values, placement, self._native.body_values()), state


def _restored(
    values: NDArray[np.int8],
    placement: tuple[float, tuple[float, float, float]] | None,
    body_values: NDArray[np.int8] | None,
) -> Grid:
    """A text grid has no scale, and so has other defaults than any grid that `Grid()` makes."""
    grid = Grid.__new__(Grid)
    grid._native = _core.Grid(values, placement, body_values)
    return grid


def _cell_values(rows: ArrayLike) -> NDArray[np.int8]:
    """A plain cast would wrap an image's 254 round to unknown, and cut a probability of 0.9 down to free."""
    masked: np.ma.MaskedArray[Any, Any] = np.ma.asarray(rows)
    values = masked.filled(0)
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise Refused(f"values must be rows of numbers, not {values.dtype} of shape {values.shape}", "invalid_map")
    with np.errstate(invalid="ignore"):
        cells = values.astype(np.int8)
    if values.dtype.kind == "b":
        cells *= np.int8(100)
    elif not np.array_equal(cells, values):
        raise Refused(
            "values must be whole numbers: 0 for free, up to 100 for occupied, and -1 for unknown. "
            "Scale an image or probabilities to that",
            "invalid_map",
        )
    cells[np.ma.getmaskarray(masked)] = -1
    return np.asarray(cells)


def read_map(
    path: str | PathLike[str],
    *,
    params: str | PathLike[str] | None = None,
    resolution: float | None = None,
    margin: float | None = None,
    datum: tuple[float, float] | None = None,
    projection: Literal["enu", "utm"] | None = None,
    metres: bool | None = None,
) -> Grid:
    """Reads a map_server YAML file, a polygon garden, a text grid or a Moving AI map.

    What is suspect in the file gives a UserWarning. The keywords are for polygon gardens; other maps ignore them.

    Args:
        path: The file.
        params: A parameter file, for its dock and its garden's settings. The other keywords win.
        resolution: The side of a cell in metres. The default is 0.05.
        margin: Metres by which the lawns are grown. By default a body stays within their outlines.
        datum: The (latitude, longitude) at x 0, y 0. The default is the dock, or else the first corner.
        projection: How degrees become metres. The default is "utm" for OpenMower's files, and else "enu".
        metres: Whether GeoJSON holds metres and not degrees.

    Raises:
        FileError: With the file, the line where there is one, and the cause.
    """
    grid = Grid.__new__(Grid)
    given = {"resolution": resolution, "margin": margin, "datum": datum, "projection": projection, "metres": metres}
    grid._native, suspect, dock, grid.datum, grid.projection = _core.read_map(path, params, given)
    if params is None and grid._native.is_garden():
        grid._unset = [name for name, value in given.items() if value is None]
    if dock:
        grid.dock, grid.station = dock[0], Dock(*dock)
    grid.warnings = [f"{path}: {warning}" for warning in suspect]
    for warning in grid.warnings:
        warn(warning, stacklevel=2)
    return grid
