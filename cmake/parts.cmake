# Lists in `parts` what the sourced distribution can have, and says what is left out.

set(distribution "$ENV{ROS_DISTRO}")

if(distribution STREQUAL "kilted")
  set(parts command)
  message(NOTICE "r2r does not support Kilted: building without the nodes, their messages and their launch files")
elseif(NOT nav2_msgs_FOUND)
  set(parts nodes)
  message(NOTICE "nav2_msgs not found: building without the SmoothPath action")
else()
  set(parts nodes action)
endif()

if(NOT distribution MATCHES "^(humble|jazzy|kilted)$")
  message(NOTICE "ROS_DISTRO is '${distribution}', not humble, jazzy or kilted: building without the planner plugin")
elseif(NOT nav2_core_FOUND)
  message(NOTICE "nav2_core not found: building without the planner plugin lawnpath::ShortcutPlanner")
else()
  list(APPEND parts plugin)
endif()

message(STATUS "Parts to build: ${parts}")
