"""Runs the simulated mower's job on real ROS 2 nodes, draws it, and exits 0 if it got home without contact."""

import argparse
import contextlib
import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from processes import installed, node_command, own_domain, running

# To the lawn, the mowing, and home.
TRIPS = 3
# Simulated seconds that one trip may take, and real ones for starting up and for making its route.
LONGEST_TRIP = 1500
LONGEST_START = 60

FIGURES = (
    ("contacts", "contacts", "d"),
    ("sharp_turns", "sharp turns", "d"),
    ("uncut_area", "m² uncut", ".1f"),
    ("seconds", "seconds", ".0f"),
    ("dock_metres", "m from the dock", ".3f"),
    ("dock_degrees", "degrees off", ".1f"),
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="which garden, slip and noise (default 1)")
    parser.add_argument("--time-scale", type=float, default=25, help="simulated seconds for each real one (default 25)")
    parser.add_argument("--turning-radius", type=float, metavar="METRES", help="in place of the simulated mower's")
    parser.add_argument("--footprint", metavar="CORNERS", help="the body that routes allow for (default: the mower's)")
    parser.add_argument("--params-file", metavar="FILE", help="parameters that win over the simulated mower's")
    parser.add_argument("--picture", type=Path, default=Path(__file__).parents[2] / ".ros/demo.svg", metavar="OUT.svg")
    arguments = parser.parse_args()
    if not arguments.time_scale > 0:
        parser.error("--time-scale must be above 0")
    return arguments


def commands(arguments: argparse.Namespace, folder: Path) -> list[list[str]]:
    route = {name: value for name in ("turning_radius", "footprint") if (value := vars(arguments)[name]) is not None}
    lawn = {"seed": arguments.seed, "time_scale": arguments.time_scale, "record": str(folder)}
    # A file, so that the footprint stays text and is not read as a list.
    sections = {
        name: {"ros__parameters": given} for name, given in (("/shortcut", route), ("/lawn_sim", lawn)) if given
    }
    (folder / "flags.yaml").write_text(json.dumps(sections))
    files = [installed("share/lawnpath/launch/simulation.yaml"), arguments.params_file, str(folder / "flags.yaml")]
    flags = [word for file in files if file for word in ("--params-file", file)]
    return [node_command(executable, *flags) for executable in ("shortcut_node", "grid_planner", "lawn_sim")]


def watch(arguments: argparse.Namespace, record_file: Path, processes: list[subprocess.Popen[bytes]]) -> str | None:
    """Prints each trip as the simulation records it. Returns what went wrong, if anything did."""
    printed, last_progress = 0, time.monotonic()
    while printed < TRIPS:
        time.sleep(0.05)
        if record_file.exists():
            record = json.loads(record_file.read_text())
            for trip in record["trips"][printed:]:
                print(trip, flush=True)
                printed, last_progress = printed + 1, time.monotonic()
            if record["contacts"]:
                return "the mower touched something"
            if record["goals_missed"]:
                return "a goal was missed"
        if any(process.poll() is not None for process in processes):
            return "a node ended early"
        if time.monotonic() - last_progress > LONGEST_START + LONGEST_TRIP / arguments.time_scale:
            return f"trip {printed + 1} never ended"
    return None


def print_comparison(record: dict[str, Any]) -> None:
    print(f"\n{'':16}{'lawnpath':>10}{'raw plans':>11}")
    for key, name, form in FIGURES:
        print(f"{name:16}{record[key]:>10{form}}{record['raw'][key]:>11{form}}")
    print(f"The lawn is {record['lawn_area']:.1f} m². The run on the raw plans has no toy.")


def main() -> int:
    arguments = parse_arguments()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context((folder / "log").open("wb"))
        domain = stack.enter_context(own_domain())
        print(
            f"Mowing lawn {arguments.seed} at {arguments.time_scale:g} times real time, on ROS domain {domain}",
            flush=True,
        )
        processes = [stack.enter_context(running(command, log)) for command in commands(arguments, folder)]
        failure = watch(arguments, folder / "record.json", processes)

        if not failure and (record := json.loads((folder / "record.json").read_text()))["raw"]:
            print_comparison(record)
        if (folder / "lawn.svg").exists():
            shutil.copyfile(folder / "lawn.svg", arguments.picture)
            print(f"Picture: {arguments.picture}")
        if failure:
            print((folder / "log").read_text(errors="replace"), f"FAILED: {failure}", sep="\n", file=sys.stderr)
    return 1 if failure else 0


if __name__ == "__main__":
    # Leaving by an exception ends the nodes too.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    sys.exit(main())
