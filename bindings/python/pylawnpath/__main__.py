"""The `lawnpath` command, for those who installed the wheel."""

import signal
import sys

from . import _core


def main() -> int:
    # Python's own handler would run only after the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.command(["lawnpath", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
