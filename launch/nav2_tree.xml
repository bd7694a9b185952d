<!--
  A behaviour tree for Nav2 Jazzy that plans once a second, and has lawnpath's action make a route of each plan.
  Name it as bt_navigator's default_nav_to_pose_bt_xml.
-->
<root BTCPP_format="4" main_tree_to_execute="StraightLegs">
  <BehaviorTree ID="StraightLegs">
    <RecoveryNode name="TryAgain" number_of_retries="6">
      <PipelineSequence name="PlanAndDrive">
        <RateController hz="1.0">
          <RecoveryNode name="PlanAgain" number_of_retries="1">
            <Sequence name="PlanAndStraighten">
              <ComputePathToPose goal="{goal}" path="{zigzag}" planner_id="GridBased"
                                 error_code_id="{compute_path_error_code}"/>
              <!-- The controller sees only {path}, so a refused plan is never driven. -->
              <SmoothPath server_name="shortcut/smooth_path" unsmoothed_path="{zigzag}" smoothed_path="{path}"
                          max_smoothing_duration="0.5" error_code_id="{smoother_error_code}"/>
            </Sequence>
            <ClearEntireCostmap name="ClearForPlanner" service_name="global_costmap/clear_entirely_global_costmap"/>
          </RecoveryNode>
        </RateController>
        <RecoveryNode name="DriveAgain" number_of_retries="1">
          <FollowPath path="{path}" controller_id="FollowPath" error_code_id="{follow_path_error_code}"/>
          <ClearEntireCostmap name="ClearForController" service_name="local_costmap/clear_entirely_local_costmap"/>
        </RecoveryNode>
      </PipelineSequence>
      <!-- It neither spins nor reverses: there may be a pond. A new goal ends the wait. -->
      <ReactiveFallback name="Recover">
        <GoalUpdated/>
        <Sequence name="ClearAndWait">
          <ClearEntireCostmap name="ClearLocal" service_name="local_costmap/clear_entirely_local_costmap"/>
          <ClearEntireCostmap name="ClearGlobal" service_name="global_costmap/clear_entirely_global_costmap"/>
          <Wait wait_duration="2.0"/>
        </Sequence>
      </ReactiveFallback>
    </RecoveryNode>
  </BehaviorTree>
</root>
