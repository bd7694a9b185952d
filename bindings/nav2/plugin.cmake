# The planner plugin: thin C++ over the C interface, which is linked into it.

find_package(nav2_costmap_2d REQUIRED)
find_package(pluginlib REQUIRED)
find_package(rclcpp REQUIRED)

set(c_library "${cargo_output}/liblawnpath_c.a")
add_custom_target(c_interface
  COMMAND ${cargo_build} --package lawnpath-c
  BYPRODUCTS "${c_library}"
  USES_TERMINAL VERBATIM)

add_library(lawnpath_planner SHARED bindings/nav2/shortcut_planner.cpp)
add_dependencies(lawnpath_planner c_interface)
target_compile_features(lawnpath_planner PRIVATE cxx_std_17)
target_compile_options(lawnpath_planner PRIVATE -Wall -Wextra)
target_include_directories(lawnpath_planner PRIVATE bindings/c/include)
if(distribution STREQUAL "humble")
  target_compile_definitions(lawnpath_planner PRIVATE LAWNPATH_HUMBLE)
endif()
ament_target_dependencies(lawnpath_planner nav2_core nav2_costmap_2d pluginlib rclcpp)
# Rust's own symbols stay inside, where they cannot clash with another plugin's.
target_link_libraries(lawnpath_planner "${c_library}" ${CMAKE_DL_LIBS} -Wl,--exclude-libs,liblawnpath_c.a)

install(TARGETS lawnpath_planner LIBRARY DESTINATION lib)
pluginlib_export_plugin_description_file(nav2_core bindings/nav2/plugin.xml)
