# The nodes, with their messages and launch files.

find_package(rosidl_default_generators REQUIRED)

# r2r binds only the packages listed here, and follows no dependencies: Marker needs sensor_msgs.
set(interfaces diagnostic_msgs geometry_msgs map_msgs nav_msgs rosgraph_msgs sensor_msgs std_msgs tf2_msgs
  visualization_msgs)
foreach(package IN LISTS interfaces)
  find_package(${package} REQUIRED)
endforeach()

if("action" IN_LIST parts)
  set(features nav2)
  list(APPEND interfaces nav2_msgs geographic_msgs)
else()
  set(features ros)
endif()

set(messages msg/Piece.msg msg/PlanarPose.msg msg/Route.msg msg/ShortcutReport.msg msg/TimedPose.msg
  msg/Trajectory.msg)
rosidl_generate_interfaces(lawnpath ${messages} DEPENDENCIES std_msgs)
# CMake refuses to export numpy's headers from a Python environment inside the checkout, and nothing needs them.
if(TARGET lawnpath__rosidl_generator_py)
  set_property(TARGET lawnpath__rosidl_generator_py PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
endif()

# r2r reads messages from an installed prefix, and ours is not installed yet, so stage one. r2r caches
# its bindings by that prefix's path; the hash in the path renews them when a message changes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${messages})
foreach(message IN LISTS messages)
  file(READ "${PROJECT_SOURCE_DIR}/${message}" definition)
  string(MD5 message_hash "${message_hash}${definition}")
  string(REPLACE ".msg" ".idl\n" entry "${message}")
  string(APPEND message_index "${entry}")
endforeach()
set(stage "${PROJECT_BINARY_DIR}/stage-${message_hash}")
file(WRITE "${stage}/share/ament_index/resource_index/rosidl_interfaces/lawnpath" "${message_index}")
file(MAKE_DIRECTORY "${stage}/lib" "${stage}/include/lawnpath/lawnpath")
set(ament_prefixes "$ENV{AMENT_PREFIX_PATH}")
configure_file(cmake/ros-cargo.sh.in ros-cargo.sh @ONLY)

add_custom_target(nodes ALL
  COMMAND "${CMAKE_COMMAND}" -E copy_directory
    rosidl_generator_c/lawnpath "${stage}/include/lawnpath/lawnpath"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory
    rosidl_typesupport_introspection_c/lawnpath "${stage}/include/lawnpath/lawnpath"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different
    $<TARGET_FILE:lawnpath__rosidl_generator_c>
    $<TARGET_FILE:lawnpath__rosidl_typesupport_c>
    $<TARGET_FILE:lawnpath__rosidl_typesupport_introspection_c>
    "${stage}/lib"
  COMMAND sh ros-cargo.sh build --bins
  USES_TERMINAL VERBATIM)
add_dependencies(nodes lawnpath__rosidl_typesupport_c lawnpath__rosidl_typesupport_introspection_c)

foreach(node shortcut_node grid_planner lawn_sim)
  install(PROGRAMS "${cargo_output}/${node}" DESTINATION lib/lawnpath)
endforeach()

install(DIRECTORY launch DESTINATION share/lawnpath PATTERN __pycache__ EXCLUDE)
ament_export_dependencies(rosidl_default_runtime)
