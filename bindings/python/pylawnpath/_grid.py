"""Maps."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import cached_property
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import Refused


class Grid:
    """An occupancy grid. It cannot be changed, and builds an index on first use, so keep it between routes.

    Args:
        values: Rows of whole numbers, as in a ROS OccupancyGrid: 0 is free, 1 to 99 a cost, 100 occupied and -1
            unknown. True is occupied. Row 0 has the least y. They are copied.
        resolution: The side of a cell, in metres.
        origin: The (x, y, yaw) or (x, y) of the outer corner of cell (0, 0).

    Attributes:
        dock: The (x, y) of a polygon garden's dock, or None.
        datum: The (latitude, longitude) at x 0, y 0 of a garden in degrees, or None.

    Raises:
        Refused: With the status "invalid_map".
    """

    dock: tuple[float, float] | None = None
    datum: tuple[float, float] | None = None

    def __init__(self, values: ArrayLike, resolution: float = 1.0, origin: Sequence[float] = (0.0, 0.0, 0.0)):
        if len(origin) not in (2, 3):
            raise Refused("origin must be (x, y, yaw) or (x, y)", "invalid_map")
        x, y, yaw = (*origin, 0.0)[:3]
        self._native = _core.Grid(_cell_values(np.asarray(values)), resolution, (x, y, yaw))

    @cached_property
    def values(self) -> NDArray[np.int8]:
        """The cells, indexed [row, col]. The array is read-only."""
        values = self._native.values()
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

    def __repr__(self) -> str:
        return f"<Grid of shape {self.values.shape}, resolution {self.resolution:g}, origin {self.origin}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Grid, (self.values, self.resolution, self.origin), {"dock": self.dock, "datum": self.datum}


def _cell_values(values: NDArray[np.generic]) -> NDArray[np.int8]:
    """A plain cast would wrap an image's 254 round to unknown, and cut a probability of 0.9 down to free."""
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise Refused(f"values must be rows of numbers, not {values.dtype} of shape {values.shape}", "invalid_map")
    with np.errstate(invalid="ignore"):
        cells = values.astype(np.int8)
    if values.dtype.kind == "b":
        return cells * np.int8(100)
    if not np.array_equal(cells, values):
        raise Refused(
            "values must be whole numbers: 0 for free, up to 100 for occupied, and -1 for unknown. "
            "Scale an image or probabilities to that",
            "invalid_map",
        )
    return cells


def read_map(
    path: str | PathLike[str],
    *,
    resolution: float | None = None,
    margin: float | None = None,
    datum: tuple[float, float] | None = None,
    metres: bool = False,
) -> Grid:
    """Reads a map_server YAML file, OpenMower's map.json, GeoJSON, a text grid or a Moving AI map.

    What is suspect in the file gives a UserWarning. The keywords are for polygon gardens; other maps ignore them.

    Args:
        path: The file.
        resolution: The side of a cell in metres. The default is 0.05.
        margin: Metres by which the lawns are grown. The default is one cell.
        datum: The (latitude, longitude) at x 0, y 0. The default is the dock, or else the first corner.
        metres: Whether GeoJSON holds metres and not degrees.

    Raises:
        FileError: With the file, the line where there is one, and the cause.
    """
    grid = Grid.__new__(Grid)
    grid._native, suspect, grid.dock, grid.datum = _core.read_map(path, resolution, margin, datum, metres)
    for warning in suspect:
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return grid
