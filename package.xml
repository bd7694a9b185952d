<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>lawnpath</name>
  <version>0.2.0</version>
  <description>Turns a grid planner's zigzag into a route of lines and arcs that a mower can drive, proved clear.</description>
  <maintainer email="maintainers@lawnpath.example">lawnpath maintainers</maintainer>
  <license>MIT</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <!-- The distribution's cargo may be too old; the build then says how to get rustup's. -->
  <build_depend>cargo</build_depend>
  <build_depend>libclang-dev</build_depend>

  <depend>action_msgs</depend>
  <depend>builtin_interfaces</depend>
  <depend>diagnostic_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>map_msgs</depend>
  <depend>nav_msgs</depend>
  <depend>rcl</depend>
  <depend>rcl_action</depend>
  <depend>rcl_interfaces</depend>
  <depend>rosgraph_msgs</depend>
  <depend>sensor_msgs</depend>
  <depend>std_msgs</depend>
  <depend>tf2_msgs</depend>
  <depend>visualization_msgs</depend>
  <!-- Nav2 is optional. The SmoothPath action needs nav2_msgs and the planner plugin needs nav2_core, and each is built
       when CMake finds its package. Set LAWNPATH_NAV2=1 to have rosdep install them and colcon build them first. -->
  <depend condition="$LAWNPATH_NAV2 == 1">nav2_core</depend>
  <depend condition="$LAWNPATH_NAV2 == 1">nav2_costmap_2d</depend>
  <depend condition="$LAWNPATH_NAV2 == 1">nav2_msgs</depend>
  <depend condition="$LAWNPATH_NAV2 == 1">pluginlib</depend>
  <depend condition="$LAWNPATH_NAV2 == 1">rclcpp</depend>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
