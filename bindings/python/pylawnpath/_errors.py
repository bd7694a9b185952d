"""The exceptions."""


class Refused(ValueError):
    """A map, a plan or an option was refused. Its text gives the cause, and what to try.

    Attributes:
        status: Such as "blocked", "off_map", "unreachable", "invalid_plan", "invalid_map" or "invalid_options".
        index: The pose at fault, or None.
        place: The (x, y) of the fault, or None.
    """

    __module__ = "pylawnpath"

    def __init__(self, message: str, status: str, index: int | None = None, place: tuple[float, float] | None = None):
        # With all of them in `args`, it can be pickled and so pass between processes.
        super().__init__(message, status, index, place)
        self.message, self.status, self.index, self.place = message, status, index, place

    def __str__(self) -> str:
        return self.message


class FileError(OSError):
    """A map or a parameter file is missing, malformed or past a limit."""

    __module__ = "pylawnpath"
