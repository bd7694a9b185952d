# Parameters for nav2.launch.py.

/**/shortcut:
  ros__parameters:
    # The costmap's inscribed cells already allow for the robot's radius, so this is a margin on top of it.
    clearance: 0.1
    # Anything more would refuse paths that Nav2's planners consider sound.
    min_clearance: 0.0
    # The published costmap can be 2 s older than the planner's, so each goal asks for the current one.
    costmap_service: global_costmap/get_costmap
