"""Drives a tour of the simulated lawn, and exits 0 if every goal was reached without contact."""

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

from processes import installed, node_command, own_domain, running

# Simulated seconds that one trip may take, and real ones for starting up.
LONGEST_TRIP = 300
LONGEST_START = 30


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="which garden and tour (default 1)")
    parser.add_argument("--trips", type=int, default=6, help="how many goals to reach (default 6)")
    parser.add_argument("--time-scale", type=float, default=25, help="simulated seconds for each real one (default 25)")
    parser.add_argument(
        "--turning-radius", type=float, default=0.0, metavar="METRES", help="drive a rectangular mower along arcs"
    )
    parser.add_argument("--footprint", metavar="CORNERS", help="the body that routes allow for (default: the mower's)")
    parser.add_argument("--params-file", default=installed("share/lawnpath/launch/lawnpath.yaml"), metavar="FILE")
    parser.add_argument("--picture", type=Path, default=Path(__file__).parents[2] / ".ros/demo.svg", metavar="OUT.svg")
    arguments = parser.parse_args()
    if not (1 <= arguments.trips <= 100 and arguments.time_scale > 0 and 0 <= arguments.turning_radius <= 100):
        parser.error("--trips must be 1 to 100, --time-scale above 0, and --turning-radius 0 to 100")
    return arguments


def commands(arguments: argparse.Namespace, folder: Path) -> list[list[str]]:
    seed, file = f"seed:={arguments.seed}", arguments.params_file
    lawn = [seed, f"time_scale:={arguments.time_scale}", f"record:={folder}"]
    route = {"turning_radius": arguments.turning_radius} if arguments.turning_radius else {}
    if arguments.footprint is not None:
        route["footprint"] = arguments.footprint or "[]"
    if shutil.which("ros2"):
        given = [f"params_file:={file}", *lawn, *(f"{name}:={value}" for name, value in route.items())]
        return [["ros2", "launch", "lawnpath", "shortcut.launch.py", "rviz:=false", *given]]
    files = ["--params-file", file]
    if arguments.turning_radius:
        files += ["--params-file", installed("share/lawnpath/launch/mower.yaml")]
    if route:
        # A file, so that the footprint stays text and is not read as a list.
        (folder / "flags.yaml").write_text(json.dumps({"/**/shortcut": {"ros__parameters": route}}))
        files += ["--params-file", str(folder / "flags.yaml")]
    return [
        node_command(executable, *files, *(word for setting in settings for word in ("-p", setting)))
        for executable, settings in (("shortcut_node", []), ("grid_planner", [seed]), ("lawn_sim", lawn))
    ]


def watch(arguments: argparse.Namespace, record_file: Path, processes: list[subprocess.Popen[bytes]]) -> str | None:
    """Prints each trip as the simulation records it. Returns what went wrong, if anything did."""
    printed, last_progress = 0, time.monotonic()
    while printed < arguments.trips:
        time.sleep(0.05)
        if record_file.exists():
            record = json.loads(record_file.read_text())
            for trip in record["trips"][printed : arguments.trips]:
                print(trip, flush=True)
                printed, last_progress = printed + 1, time.monotonic()
            if record["contacts"]:
                return "the mower touched a bed"
            if record["goals_missed"]:
                return "a goal was missed"
        # The launch file ends when any of its nodes does.
        if any(process.poll() is not None for process in processes):
            return "a node ended early"
        if time.monotonic() - last_progress > LONGEST_START + LONGEST_TRIP / arguments.time_scale:
            return f"trip {printed + 1} never ended"
    return None


def main() -> int:
    arguments = parse_arguments()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context((folder / "log").open("wb"))
        domain = stack.enter_context(own_domain())
        print(
            f"Touring lawn {arguments.seed} at {arguments.time_scale:g} times real time, on ROS domain {domain}",
            flush=True,
        )
        processes = [stack.enter_context(running(command, log)) for command in commands(arguments, folder)]
        failure = watch(arguments, folder / "record.json", processes)

        if (folder / "lawn.svg").exists():
            shutil.copyfile(folder / "lawn.svg", arguments.picture)
            print(f"Picture: {arguments.picture}")
        if (folder / "record.json").exists():
            record = json.loads((folder / "record.json").read_text())
            turns = record["turns_on_the_spot"]
            print(f"{turns} turn{'' if turns == 1 else 's'} on the spot, in {record['seconds']:.0f} simulated seconds")
        if failure:
            print((folder / "log").read_text(errors="replace"), f"FAILED: {failure}", sep="\n", file=sys.stderr)
            return 1
    print(f"Reached all {arguments.trips} goals with no contact")
    return 0


if __name__ == "__main__":
    # Leaving by an exception ends the nodes too.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    sys.exit(main())
