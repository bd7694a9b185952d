"""Makes a virtual environment of ROS 2 wheels fit to build against. Run it with that environment's Python.

Every step can be repeated, so an interrupted set-up is finished by running it again.
"""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy

PREFIX = Path(sys.prefix)

# No wheel has these interfaces. They match the real ones on the wire, because names and fields do.
MISSING_INTERFACES = {
    "tf2_msgs": {"msg/TFMessage.msg": "geometry_msgs/TransformStamped[] transforms"},
    "map_msgs": {
        "msg/OccupancyGridUpdate.msg": "std_msgs/Header header; int32 x; int32 y; uint32 width; uint32 height;"
        "int8[] data"
    },
    "nav2_msgs": {
        "action/SmoothPath.action": "nav_msgs/Path path; string smoother_id;"
        "builtin_interfaces/Duration max_smoothing_duration; bool check_for_collisions; ---;"
        "nav_msgs/Path path; builtin_interfaces/Duration smoothing_duration; bool was_completed;"
        "uint16 error_code; string error_msg; ---",
        "msg/CostmapMetaData.msg": "builtin_interfaces/Time map_load_time; builtin_interfaces/Time update_time;"
        "string layer; float32 resolution; uint32 size_x; uint32 size_y; geometry_msgs/Pose origin",
        "msg/Costmap.msg": "std_msgs/Header header; CostmapMetaData metadata; uint8[] data",
        "srv/GetCostmap.srv": "nav2_msgs/CostmapMetaData specs; ---; nav2_msgs/Costmap map",
    },
}


def link_middleware() -> None:
    """The wheels lack the library that picks a middleware at run time; Fast DDS is their only one."""
    link = PREFIX / "lib/librmw_implementation.so"
    link.unlink(missing_ok=True)
    link.symlink_to("librmw_fastrtps_cpp.so")


def free_rcl_from_python() -> None:
    """rcl names Python binding libraries as needed, whose missing symbols would kill a Rust process."""
    patchelf = PREFIX / "bin/patchelf"
    for name in ("librcl.so", "librcl_action.so"):
        library = PREFIX / "lib" / name
        needed = subprocess.check_output([patchelf, "--print-needed", library], text=True).split()
        removals = [word for entry in needed if "generator_py" in entry for word in ("--remove-needed", entry)]
        if removals:
            patched = library.with_suffix(".patched")
            subprocess.run([patchelf, *removals, "--output", patched, library], check=True)
            patched.replace(library)


def point_cmake_at_our_headers() -> None:
    """The exported targets name the Python and numpy headers of the machine that built the wheels."""
    for export in PREFIX.glob("share/*/cmake/*_generator_pyExport.cmake"):
        text = re.sub(r'/opt/python/[^;"]*/numpy/[^;"]*', lambda _: numpy.get_include(), export.read_text())
        text = re.sub(r'/opt/python/[^;"]*', lambda _: sysconfig.get_path("include"), text)
        patched = export.with_suffix(".patched")
        patched.write_text(text)
        patched.replace(export)


def write_interface_packages(folder: Path) -> None:
    for package, files in MISSING_INTERFACES.items():
        for file, fields in files.items():
            definition = folder / package / file
            definition.parent.mkdir(parents=True, exist_ok=True)
            definition.write_text("".join(f"{field.strip()}\n" for field in fields.split(";")))
        dependencies = sorted(set(re.findall(r"(\w+)/", " ".join(files.values()))) - {package})
        (folder / package / "package.xml").write_text(
            f'<package format="3"><name>{package}</name><version>0.0.0</version>'
            f"<description>{package}</description><license>MIT</license>"
            '<maintainer email="maintainers@lawnpath.example">lawnpath maintainers</maintainer>'
            "<depend>action_msgs</depend><member_of_group>rosidl_interface_packages</member_of_group>"
            "<export><build_type>ament_cmake</build_type></export></package>\n"
        )
        needed = ["ament_cmake", "rosidl_default_generators", *dependencies]
        (folder / package / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.20)\nproject({package})\n"
            + "".join(f"find_package({name} REQUIRED)\n" for name in needed)
            + f"rosidl_generate_interfaces({package} {' '.join(files)} DEPENDENCIES {' '.join(dependencies)})\n"
            + "ament_package()\n"
        )


if __name__ == "__main__":
    # colcon warns about a prefix that has no set-up script.
    (PREFIX / "local_setup.sh").touch()
    link_middleware()
    free_rcl_from_python()
    point_cmake_at_our_headers()
    write_interface_packages(Path(sys.argv[1]))
