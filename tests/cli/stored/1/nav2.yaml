# Parameters for nav2.launch.py. lawnpath.yaml lists the others.

/**/shortcut:
  ros__parameters:
    # The costmap's inscribed cells already allow for the robot's radius, so this is a margin on top of it.
    clearance: 0.1
    # Anything more would refuse paths that Nav2's planners consider sound.
    min_clearance: 0.0
