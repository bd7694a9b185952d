<library path="lawnpath_planner">
  <class type="lawnpath::ShortcutPlanner" base_class_type="nav2_core::GlobalPlanner">
    <description>Wraps another planner, and makes a route of lines and arcs of each of its plans.</description>
  </class>
</library>
