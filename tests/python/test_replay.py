"""`lawnpath replay`, on bags that the rosbags and mcap packages wrote."""

import contextlib
import csv
import json
import os
import pty
import random
import sqlite3
import subprocess

import mcap.reader
import mcap.writer
import numpy as np
import pytest
from bags import grid, patch, path, transform, via_points, write

FREE = np.zeros((3, 4))
CORNER = [(0.5, 0.5), (1.5, 0.5), (2.5, 0.5), (2.5, 1.5), (2.5, 2.5, 1.0)]
SHORT = [grid(1, FREE), path(2, CORNER), path(3, CORNER[:3])]


def run(*arguments, **keywords):
    ran = subprocess.run(["lawnpath", *map(str, arguments)], capture_output=True, text=True, timeout=60, **keywords)
    assert ran.returncode in (0, 1, 2) and "panicked" not in ran.stderr, ran.stderr
    return ran


def replay(bag, *flags):
    return json.loads(run("replay", bag, "--format", "json", *flags).stdout)


def only_file(bag):
    (file,) = *bag.glob("*.mcap*"), *bag.glob("*.db3")
    return file


def rewrite(bag, compression):
    """The same messages in small chunks, by the MCAP project's own writer."""
    copy = bag.with_suffix(".mcap")
    with only_file(bag).open("rb") as source, copy.open("wb") as target:
        writer = mcap.writer.Writer(target, chunk_size=2000, compression=mcap.writer.CompressionType[compression])
        writer.start("ros2")
        for schema, channel, message in mcap.reader.make_reader(source).iter_messages():
            kind = writer.register_schema(schema.name, schema.encoding, b"")
            topic = writer.register_channel(channel.topic, channel.message_encoding, kind)
            writer.add_message(topic, message.log_time, message.data, message.log_time)
        writer.finish()
    return copy


def test_a_parameter_files_dock_is_entered_straight(tmp_path):
    (tmp_path / "mower.yaml").write_text("dock: 2.5,2.5,0\n")
    bag = write(tmp_path / "bag", SHORT, "MCAP")
    last = replay(bag, "--params", tmp_path / "mower.yaml")["plans"][0]["pieces"][-1]
    assert last["kind"] == "dock" and last["start"] == pytest.approx([1.7, 2.5, 0])


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_each_plan_is_judged_on_the_map_and_transforms_of_its_time(tmp_path, storage):
    in_odom = [(x - 10, y) for x, y, *_ in CORNER]
    messages = [
        *(path(1, CORNER), grid(2, FREE), path(3, CORNER)),
        *(patch(4, 1, 1, 100), path(5, CORNER)),
        *(patch(6, 2, 0, 100), path(7, CORNER)),
        *(grid(8, FREE), path(9, in_odom, "odom"), transform(20, "odom", 10), path(21, in_odom, "odom")),
        *(via_points(22, [(2.5, 0.5)]), path(23, CORNER), path(24, [])),
    ]
    answer = replay(write(tmp_path / "bag", messages, storage))
    assert [(plan["stamp"], plan["status"], plan["kept"]) for plan in answer["plans"]] == [
        (1, "no_map", []),
        (3, "ok", [0, 4]),
        (5, "ok", [0, 2, 4]),
        (7, "blocked", []),
        (9, "no_transform", []),
        (21, "ok", [0, 4]),
        (23, "ok", [0, 2, 4]),
        (24, "empty_plan", []),
    ]
    assert answer["plans"][5]["waypoints"] == [[-9.5, 0.5], [-7.5, 2.5]]
    assert [answer["summary"][key] for key in ("plans", "refused", "withdrawn", "waypoints")] == [8, 4, 1, 10]


def test_a_plan_that_a_newer_one_overtook_still_has_its_row(tmp_path):
    late = (3.1, *path(2.9, CORNER)[1:])
    assert [plan["stamp"] for plan in replay(write(tmp_path / "bag", [*SHORT, late]))["plans"]] == [2, 3, 2.9]


def test_a_row_is_what_shortcut_gives(tmp_path):
    flags = ["--clearance", 0.3, "--dense", "--yaw", "--format", "json"]
    row = replay(write(tmp_path / "bag", SHORT), *flags[:-2])["plans"][0]
    (tmp_path / "map.txt").write_text("....\n" * 3)
    plan = json.dumps({"columns": ["x", "y"], "route": CORNER})
    alone = json.loads(run("shortcut", "--map", tmp_path / "map.txt", "--route", "-", *flags, input=plan).stdout)
    assert row.keys() == alone.keys() | {"stamp", "frame"}
    assert np.array(row["dense"]) == pytest.approx(np.array(alone["dense"]))
    assert all(row[key] == alone[key] for key in alone.keys() - {"compute_time", "dense", "columns", "waypoints"})


def test_every_format_has_a_row_for_each_plan(tmp_path):
    bag = write(tmp_path / "bag", [*SHORT, path(4, CORNER, "a,\x1b[2J\n")])
    text = run("replay", bag, "--picture", tmp_path / "last.svg").stdout
    assert len(text.splitlines()) == 5 and "\x1b" not in text and "# 3 plans, 1 refused" in text
    rows = csv.DictReader(run("replay", bag, "--format", "csv").stdout.splitlines())
    assert [row["waypoints"] for row in rows] == ["2", "2", "0"]
    features = json.loads(run("replay", bag, "--format", "geojson").stdout)["features"]
    assert features[0]["geometry"]["coordinates"] == [[0.5, 0.5], [2.5, 2.5]] and features[2]["geometry"] is None
    assert "the last plan" in (tmp_path / "last.svg").read_text()


def test_chunks_byte_orders_and_parts_are_read(tmp_path):
    plain = write(tmp_path / "plain", SHORT)
    for number, message in zip((9, 10, 11), SHORT, strict=True):
        (tmp_path / "parts").mkdir(exist_ok=True)
        only_file(write(tmp_path / str(number), [message])).rename(tmp_path / f"parts/run_{number}.mcap")
    bags = [only_file(plain), plain / "metadata.yaml", tmp_path / "parts", rewrite(plain, "LZ4")]
    bags += [
        write(tmp_path / "zstd", SHORT, compression="STORAGE"),
        write(tmp_path / "big", SHORT, little_endian=False),
    ]
    for bag in bags:
        assert [plan["kept"] for plan in replay(bag)["plans"]] == [[0, 4], [0, 2]], bag


@pytest.mark.parametrize(
    ("keywords", "flags", "cause"),
    [
        ({"storage": "SQLITE3"}, ["--plan-topic", "/path"], "/plan (nav_msgs/msg/Path)"),
        ({}, ["--format", "waypoints"], "many routes"),
        ({"compression": "FILE"}, [], "zstd -d"),
        ({"compression": "MESSAGE"}, [], "each message compressed with zstd"),
        ({}, ["--plan-topic", "/path"], "/plan (nav_msgs/msg/Path), /map (nav_msgs/msg/OccupancyGrid)"),
        ({}, ["--map-topic", "costmap"], "--map-topic"),
        ({}, ["--map-topic", "plan"], "not nav_msgs/msg/OccupancyGrid"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, keywords, flags, cause):
    ran = run("replay", write(tmp_path / "bag", SHORT, **keywords), *flags)
    assert (ran.returncode, ran.stdout) == (2, "") and cause in ran.stderr


def test_a_bag_that_is_cut_off_gives_the_plans_before_the_cut(tmp_path):
    bag = write(tmp_path / "bag", [grid(1, FREE), *(path(n, [*CORNER, (n / 8, 2.5)]) for n in range(2, 9))])
    (bag / "metadata.yaml").unlink()
    data = only_file(bag).read_bytes()
    only_file(bag).write_bytes(data[: data.index(np.float64(7 / 8).tobytes())])
    assert [plan["stamp"] for plan in replay(bag)["plans"]] == [2, 3, 4, 5, 6]
    assert "cut off" in run("replay", bag).stderr


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_parts_are_read_in_the_order_of_their_times(tmp_path, storage):
    (tmp_path / "parts").mkdir()
    for number, message in enumerate([grid(1, FREE), *(path(n, CORNER) for n in range(2, 13))]):
        file = only_file(write(tmp_path / str(number), [message], storage))
        file.rename(tmp_path / f"parts/{number}_run_2026_06_01-10_00_{number:02}{file.suffix}")
    assert [(plan["stamp"], plan["status"]) for plan in replay(tmp_path / "parts")["plans"]] == [
        (n, "ok") for n in range(2, 13)
    ]


def test_tf_is_found_in_the_topics_namespace(tmp_path):
    ours = [grid(1, FREE), transform(2, "odom", 10), path(4, [(x - 10, y) for x, y, *_ in CORNER], "odom")]
    messages = [(seconds, f"/mower{topic}", message) for seconds, topic, message in ours]
    messages.insert(2, transform(3, "odom", 99, "/other/tf"))
    (plan,) = replay(write(tmp_path / "bag", messages), "--map-topic", "/mower/map", "--plan-topic", "mower/plan")[
        "plans"
    ]
    assert plan["waypoints"] == [[-9.5, 0.5], [-7.5, 2.5]]


def test_a_database_that_is_cut_off_gives_the_plans_before_the_cut(tmp_path):
    file = only_file(write(tmp_path / "bag", [grid(1, FREE), *(path(n, CORNER) for n in range(2, 200))], "SQLITE3"))
    data = file.read_bytes()
    file.write_bytes(data[: len(data) * 3 // 4])
    answer = replay(file)
    stamps = [plan["stamp"] for plan in answer["plans"]]
    assert 50 < len(stamps) < 198 and stamps == list(range(2, 2 + len(stamps)))
    assert "damaged" in answer["summary"]["warnings"][0] and file.read_bytes() == data[: len(data) * 3 // 4]


def test_a_journal_is_read_but_none_is_made(tmp_path):
    file = only_file(write(tmp_path / "a bag", SHORT, "SQLITE3"))
    with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute("DELETE FROM messages WHERE id = 3")
        assert [plan["stamp"] for plan in replay(file)["plans"]] == [2]
    assert [plan["stamp"] for plan in replay(file)["plans"]] == [2]
    assert {one.name for one in file.parent.iterdir()} == {file.name, "metadata.yaml"}


def test_another_database_is_refused(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "a.db3")) as database:
        database.execute("CREATE TABLE lawns (name)")
    assert "cannot be read as a ROS 2 bag" in run("replay", tmp_path / "a.db3").stderr


def test_a_message_over_the_limit_is_refused(tmp_path):
    (tmp_path / "a.mcap").write_bytes(b"\x89MCAP0\r\n\x05" + (1 << 40).to_bytes(8, "little"))
    assert "over the limit of 257 MiB" in run("replay", tmp_path / "a.mcap").stderr


def test_memory_does_not_grow_with_the_bag(tmp_path):
    messages = [message for n in range(1, 150) for message in (grid(n, np.zeros((1000, 1000))), path(n, CORNER))]
    bag = write(tmp_path / "bag", messages, compression="STORAGE")
    ran = subprocess.run(["sh", "-c", 'ulimit -v 80000; lawnpath replay "$0"', bag], capture_output=True, text=True)
    assert "149 plans, 0 refused" in ran.stdout


def test_progress_shows_only_on_a_terminal(tmp_path):
    bag, (screen, terminal) = write(tmp_path / "bag", SHORT), pty.openpty()
    subprocess.run(
        ["lawnpath", "replay", bag], stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    assert b" left" in os.read(screen, 1 << 16) and run("replay", bag).stderr == ""
    os.close(screen)


def test_mangled_bags_and_messages_get_an_answer_or_a_message(tmp_path):
    generator = random.Random(1)

    def mangled(data):
        data = bytearray(data)
        for _ in range(generator.randrange(3)):
            data[generator.randrange(len(data))] = generator.choice([0, 1, 127, 255])
        return bytes(data[: generator.choice([None, None, None, generator.randrange(len(data))])])

    messages = [*SHORT, patch(4, 1, 1, 100), transform(5, "odom", 1), via_points(6, [(1, 1)]), path(7, CORNER, "odom")]
    clean = write(tmp_path / "clean", messages)
    for compression in ("NONE", "LZ4", "ZSTD"):
        data = rewrite(clean, compression).read_bytes()
        for _ in range(80):
            (tmp_path / "a.mcap").write_bytes(mangled(data))
            ran = run("replay", tmp_path / "a.mcap")
            assert "# 3 plans" in ran.stdout or ran.stderr
    data = only_file(write(tmp_path / "sqlite", messages, "SQLITE3")).read_bytes()
    for _ in range(80):
        (tmp_path / "a.db3").write_bytes(mangled(data))
        ran = run("replay", tmp_path / "a.db3")
        assert "# 3 plans" in ran.stdout or ran.stderr
    plans = replay(write(tmp_path / "messages", messages * 300, change=mangled))["plans"]
    assert len(plans) == 900 and {"ok", "invalid_plan", "invalid_map"} <= {plan["status"] for plan in plans}
