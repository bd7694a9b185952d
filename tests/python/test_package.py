"""pylawnpath, against the command line."""

import dataclasses
import doctest
import json
import pickle
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pylawnpath
import pytest
from pylawnpath import Grid, Refused, _options, _request, check, plan, read_map, thin

DOCS = Path(__file__).parents[2] / "docs"
CORNER = [(0.5, 0.5), (1.5, 0.5), (2.5, 0.5), (2.5, 1.5), (2.5, 2.5)]


@pytest.fixture
def garden(tmp_path, monkeypatch):
    """The manual's garden, as map.json in the current folder. The example's files are there too."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DOCS / "example", tmp_path, dirs_exist_ok=True)
    Path("map.json").write_text(re.search(r"```json\n(.*?)```", (DOCS / "gardens.md").read_text(), re.S)[1])
    return read_map("map.json", margin=0.25)


def lawn():
    return Grid(np.zeros((3, 3)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"clearance": 0.3, "strategy": "fewest", "tracking_error": "auto"},
        {"turning_radius": 0.4, "footprint": [[0.3, 0], [0, 0.1], [0, -0.1]]},
    ],
)
def test_a_route_has_the_keys_and_values_of_the_json(garden, options):
    poses = plan(garden, (1, 1), (9, 1), clearance=0.3)
    np.savetxt("plan.csv", poses)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command = "lawnpath shortcut --map map.json --margin 0.25 --route plan.csv --dense --yaw --format json"
    assert_is_the_json_of(thin(garden, poses, yaw=True, **options), [*command.split(), *flags])


def assert_is_the_json_of(route, command):
    expected = {"trajectory": [], "mow_start": None, **json.loads(subprocess.check_output(command))}
    assert {field.name for field in dataclasses.fields(route)} == {*expected, "plan"}
    assert json.loads(json.dumps([piece._asdict() for piece in route.pieces])) == expected["pieces"]
    for key in expected.keys() - {"compute_time", "pieces"}:
        assert np.asarray(getattr(route, key)).tolist() == expected[key], key


def test_a_whole_job_is_the_commands(garden):
    grid, stripes = read_map("garden.json", params="mower.yaml"), np.loadtxt("stripes.csv", delimiter=",", skiprows=1)
    job = pylawnpath.route(grid, "dock", "front", mow=stripes, params=Path("mower.yaml"), max_speed=0.8)
    command = "lawnpath route --map garden.json --params mower.yaml --from dock --mow stripes.csv --to front"
    assert_is_the_json_of(job, [*command.split(), "--max-speed=0.8", "--dense", "--format=json"])
    assert job.trajectory[:, 4].max() == 0.8 and job.plan[-1].tolist() == list(grid.place("lawn0"))
    assert np.array_equal(job.plan[job.mow_start :][: len(stripes)], stripes)
    with pytest.raises(Refused, match="empty"):
        pylawnpath.route(grid, "dock", "front", mow=[])


def test_a_parameter_file_has_the_gardens_settings_and_the_dock(garden):
    Path("mine.yaml").write_text("margin: 0.25\ndock: 9,2,0\nrobot_radius: 0.2\nmax_speed: 1\n")
    grid = read_map("map.json", params="mine.yaml")
    assert np.array_equal(grid.values, garden.values) and grid.station == ((9, 2), 0, [])
    assert not np.array_equal(read_map("map.json", params="mine.yaml", margin=0.1).values, garden.values)
    assert plan(garden, "front", "dock", params="mine.yaml")[-2:] == pytest.approx(np.array([[8.2, 2], [9, 2]]))
    assert thin(garden, [(1, 1), (3, 1)], params="mine.yaml", max_speed="auto").duration is None
    with pytest.warns(UserWarning, match="without its margin"):
        thin(read_map("map.json"), [(1, 1)], params="mine.yaml")
    Path("mine.yaml").write_text("max_sped: 1\n")
    with pytest.raises(pylawnpath.FileError, match="Did you mean max_speed"):
        thin(garden, [(1, 1)], params="mine.yaml")


def test_places_have_names_that_survive_pickling(garden):
    copy = pickle.loads(pickle.dumps(garden))
    assert copy.place("back") == garden.place("lawn1") == pytest.approx((8, 2), abs=0.1)
    with pytest.raises(Refused, match=r"lawn2 \(navigation area\)"):
        garden.place("side")


def test_degrees_are_the_commands(garden):
    command = "lawnpath route --map map.json --datum 48,11 --from 7,1 --to 9,3 --degrees --format json"
    expected = json.loads(subprocess.check_output(command.split()))["waypoints"]
    grid = read_map("map.json", datum=(48, 11))
    assert grid.to_degrees(pylawnpath.route(grid, (7, 1), (9, 3)).waypoints).tolist() == expected
    with pytest.raises(ValueError, match="datum"):
        garden.to_degrees([(0, 0)])


def test_every_option_has_a_type_and_a_description():
    assert set(_options.Options.__annotations__) == set(_options.NAMES)
    assert all(f"{name} (" in thin.__doc__ for name in _options.NAMES if name != "params")


def test_headings_and_via_points_are_passed_on():
    assert thin(lawn(), CORNER).waypoints.tolist() == [[0.5, 0.5], [2.5, 2.5]]
    assert thin(lawn(), CORNER, via=[(2.5, 0.5)]).kept.tolist() == [0, 2, 4]
    route = thin(lawn(), [(0.5, 0.5, 0), (2.5, 0.5, 0), (1.5, 0.5, 0)], reversing=np.True_)
    assert [piece.length for piece in route.pieces] == [2, -1]


def test_arrays_of_any_layout_and_type_are_taken():
    values = np.array([[0, 0, 0], [100, 100, 0], [0, 0, 0]])
    for same in [
        np.asfortranarray(values),
        values.astype(">f4"),
        values > 0,
        values[::-1].copy()[::-1],
        values.tolist(),
    ]:
        grid = Grid(same, resolution=1)
        assert grid.values.tolist() == values.tolist()
        assert thin(grid, np.array(CORNER, np.float32).T.copy().T, clearance=np.float32(0.5)).kept.tolist() == [0, 2, 4]


def test_a_grid_keeps_its_place_and_can_be_pickled(garden):
    grid = Grid([[0, 0]], resolution=0.5, origin=(1, 2, np.pi / 2))
    assert plan(grid, (0.8, 2.1), (0.8, 2.9)) == pytest.approx(np.array([[0.75, 2.25], [0.75, 2.75]]))
    for original in [grid, garden]:
        copy = pickle.loads(pickle.dumps(original))
        assert (copy.origin, copy.dock, copy.extent) == (original.origin, original.dock, original.extent)
        assert np.array_equal(copy.values, original.values) and np.array_equal(copy.body_values, original.body_values)
    assert copy.station == ((0.02, 2), None, []) and (copy.body_values > copy.values).any()


def test_a_text_grid_keeps_the_cell_line_rule_through_pickling(tmp_path):
    (tmp_path / "lawn.txt").write_text("...\n...\n...\n")
    there_and_back, text = CORNER + CORNER[-2::-1], read_map(tmp_path / "lawn.txt")
    assert thin(text, there_and_back).length == thin(pickle.loads(pickle.dumps(text)), there_and_back).length == 0
    assert thin(pickle.loads(pickle.dumps(lawn())), there_and_back).length > 5


def test_a_plans_blade_and_speeds_are_in_the_trajectory():
    poses, grid = [(1, 2), (4, 2), (6, 2), (9, 2)], Grid(np.zeros((40, 100)), resolution=0.1)
    route = thin(grid, poses, blade=[1, 0, 1, 1], speeds=[0.3, 0.5, 0.3, 0.3], max_speed=1, clearance=None)
    time, x, _, _, speed, _, blade = route.trajectory.T
    between = np.searchsorted(x, [2, 5, 8])
    assert blade[between].tolist() == [1, 0, 1] and speed[between] == pytest.approx([0.3, 0.5, 0.3])
    assert route.duration == time[-1] and {piece.kind for piece in route.pieces} == {"stripe"}
    with pytest.raises(Refused, match="each of 4 poses"):
        thin(grid, poses, blade=[1, 0])


def test_a_route_ends_straight_in_the_dock():
    grid = Grid(np.zeros((40, 60)), resolution=0.1)
    grid.station = pylawnpath.Dock((3, 0.5), -np.pi / 2, [])
    last = thin(grid, plan(grid, (5.5, 0.5), (3, 0.5)), turning_radius=0.3).pieces[-1]
    assert (last.kind, last.turn, last.start[2]) == ("dock", 0, pytest.approx(-np.pi / 2))


def test_check_finds_where_a_route_is_not_clear():
    grid = Grid([[0, 0, 0], [0, 100, 0], [0, 0, 0]])
    assert check(grid, CORNER) == check(grid, thin(grid, CORNER)) == []
    assert [finding[:3] for finding in check(grid, CORNER[::4])] == [("blocked", 0, (1.5, 1.5))]
    assert {finding.violation for finding in check(grid, thin(grid, CORNER), min_turning_radius=0.2)} == {"too_sharp"}


def test_ctrl_c_ends_a_long_call():
    """The call is a map that never comes, so only the signal can end it."""
    # A shell's background job starts with Ctrl-C ignored.
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    script = f"{handler}; import pylawnpath; pylawnpath.read_map('/dev/stdin')"
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        # This is more than a pipe holds, so the call has begun by the time that it is written.
        child.stdin.write(b"." * 2**20)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=60) == -signal.SIGINT and b"KeyboardInterrupt" in child.stderr.read()


def test_the_wheel_installs_the_command(garden):
    command = [Path(sys.executable).with_name("lawnpath"), "plan", "--map", "map.json", "--from", "1,1", "--to"]
    assert json.loads(subprocess.check_output([*command, "3,1", "--format", "json"]))["length"] == pytest.approx(2)
    assert subprocess.run([*command, "50,50"], check=False).returncode == 1


def test_what_an_array_masks_is_unknown():
    assert Grid(np.ma.masked_invalid([[0, np.nan, 100]])).values.tolist() == [[0, -1, 100]]
    assert Grid(np.ma.array([[True, True, False]], mask=[[0, 1, 0]])).values.tolist() == [[100, -1, 0]]


def test_the_projection_can_be_chosen(tmp_path):
    ring = [[-1.5, 52.2], [-1.4999, 52.2], [-1.4999, 52.2001]]
    (tmp_path / "map.json").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    enu, utm = (read_map(tmp_path / "map.json", datum=(52.199, -1.5), projection=name) for name in ("enu", "utm"))
    assert enu.origin[0] - utm.origin[0] == pytest.approx(2.5, abs=0.15)
    with pytest.raises(ValueError, match="enu or utm"):
        read_map(tmp_path / "map.json", projection="mercator")


def test_a_refusal_has_the_status_the_index_and_the_place():
    with pytest.raises(Refused, match=r"^the plan is blocked") as raised:
        thin(Grid([[0, 0, 100]]), CORNER[:3])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.index, error.place) == ("blocked", 2, (2.5, 0.5))


def test_a_narrow_passage_is_the_place_of_a_refusal(garden):
    with pytest.raises(Refused, match=r"0\.40 m wide") as raised:
        plan(read_map("map.json"), garden.dock, (9, 1), clearance=0.21, tight_ends=True)
    assert 4 < raised.value.place[0] < 6


@pytest.mark.parametrize(
    ("call", "status"),
    [
        (lambda: Grid([0, 0]), "invalid_map"),
        (lambda: Grid(np.zeros((0, 4))), "invalid_map"),
        (lambda: Grid(np.full((2, 2), 254, np.uint8)), "invalid_map"),
        (lambda: Grid([[0.9, np.nan]]), "invalid_map"),
        (lambda: Grid([[0]], resolution=0), "invalid_map"),
        (lambda: thin(lawn(), []), "empty_plan"),
        (lambda: thin(lawn(), np.zeros((2, 9))), "invalid_plan"),
        (lambda: thin(lawn(), [(np.nan, 0)]), "invalid_plan"),
        (lambda: thin(lawn(), [(9, 9)]), "off_map"),
        (lambda: thin(lawn(), CORNER, clearance=-1), "invalid_options"),
        (lambda: thin(lawn(), CORNER, strategy="best"), "invalid_options"),
        (lambda: plan(lawn(), (0, 0), (np.inf, 0)), "unreachable"),
    ],
)
def test_bad_input_is_refused(call, status):
    with pytest.raises(Refused) as raised:
        call()
    assert raised.value.status == status


def test_other_mistakes_are_named(garden):
    with pytest.raises(TypeError, match="no option 'clearence'"):
        thin(lawn(), CORNER, clearence=1)
    with pytest.raises(TypeError, match="ndarray"):
        thin(np.zeros((3, 3)), CORNER)
    with pytest.raises(pylawnpath.FileError, match=r"absent\.yaml"):
        read_map("absent.yaml")
    Path("draft.json").write_text(Path("map.json").read_text().replace('"obstacle"', '"draft"'))
    with pytest.warns(UserWarning, match="left out"):
        draft = read_map("draft.json")
    route = thin(pickle.loads(pickle.dumps(draft)), [(1, 1)])
    assert route.warnings == [route.message] and "left out" in route.message


@pytest.mark.parametrize("function", ["make_route", "plan"])
def test_other_threads_run_meanwhile(function):
    """With no switching between threads, the other can run only while the call has released the interpreter."""
    grid, poses = Grid(np.zeros((900, 900), np.int8)), np.linspace((1.0, 1.0), (899.0, 899.0), 100_000)
    asked = _request.request(function, grid, poses, {})
    arguments = {"make_route": [asked], "plan": [(1, 1), (899, 899), False, asked]}[function]
    go, has_run = threading.Event(), []
    other = threading.Thread(target=lambda: has_run.append(go.wait()))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(200):
            if not has_run:
                getattr(pylawnpath._core, function)(grid._native, *arguments)
        assert has_run
    finally:
        sys.setswitchinterval(usual)
        other.join()


def test_the_manuals_examples_run(garden):
    for example in re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.S):
        exec(example, {})
    assert Path("route.png").stat().st_size > 5000
    assert doctest.testmod(pylawnpath) == (0, 3)
