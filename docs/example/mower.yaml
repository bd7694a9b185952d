# A typical small mower. The command and Python read this file, and so does the node.
# ../start.md shows what to measure, and ../guarantee.md lists every parameter.
/**/shortcut:
  ros__parameters:
    # The body's corners in metres, from the middle of the drive axle: x is forwards, and y is to the left.
    # This one reaches 0.45 m to the front, 0.1 m to the rear and 0.2 m to each side.
    footprint: "[[0.45, 0.2], [0.45, -0.2], [-0.1, -0.2], [-0.1, 0.2]]"
    # The tightest turn that spares the grass. It must be more than half the wheel track, so that both wheels roll.
    turning_radius: 0.3
    # The width of the blade.
    cut_width: 0.3
    # Set this to true if the mower may back up in a turn. It then leaves less grass.
    allow_reverse: false

    # In metres, seconds and radians.
    max_speed: 0.5
    max_acceleration: 0.5
    max_yaw_rate: 1.0

    # If you recorded the garden's outlines by driving them, the body has been half its width outside them.
    # margin: 0.2
