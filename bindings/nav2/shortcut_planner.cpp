// lawnpath::ShortcutPlanner asks another planner for a plan, and lawnpath for a route. It only converts between them.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

#include "lawnpath.h"
#include "nav2_core/global_planner.hpp"
#include "pluginlib/class_list_macros.hpp"
#include "pluginlib/class_loader.hpp"

// Humble has one kind of exception, no way to cancel a plan, and no callback for after a change of parameters.
#ifdef LAWNPATH_HUMBLE
#include "nav2_core/exceptions.hpp"
#else
#include "nav2_core/planner_exceptions.hpp"
#endif

namespace lawnpath {
namespace {

using geometry_msgs::msg::PoseStamped;
using Answer = std::unique_ptr<LawnpathAnswer, decltype(&lawnpath_answer_free)>;
using Values = std::map<std::string, std::string>;

// The result points into `values`.
std::vector<LawnpathSetting> settings_of(const Values &values) {
  std::vector<LawnpathSetting> settings;
  settings.reserve(values.size());
  for (const auto &[name, value] : values) settings.push_back({name.c_str(), value.c_str()});
  return settings;
}

// The streams here have the classic locale, in which a decimal point is a point.
rclcpp::ParameterValue default_of(const LawnpathParameter &parameter) {
  const std::string text = parameter.default_value;
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double number = 0;
  stream >> number;
  switch (parameter.kind) {
    case LAWNPATH_KIND_SWITCH: return rclcpp::ParameterValue(text == "true");
    case LAWNPATH_KIND_INTEGER: return rclcpp::ParameterValue(static_cast<int64_t>(number));
    case LAWNPATH_KIND_NUMBER: return rclcpp::ParameterValue(number);
    default: return rclcpp::ParameterValue(text);
  }
}

std::string text_of(const rclcpp::Parameter &parameter) {
  if (parameter.get_type() != rclcpp::PARAMETER_DOUBLE) return parameter.value_to_string();
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream.precision(15);
  stream << parameter.as_double();
  return stream.str();
}

LawnpathPose pose_of(const PoseStamped &stamped) {
  const auto &turn = stamped.pose.orientation;
  return {stamped.pose.position.x, stamped.pose.position.y,
          std::atan2(2 * (turn.w * turn.z + turn.x * turn.y),
                     turn.w * turn.w + turn.x * turn.x - turn.y * turn.y - turn.z * turn.z)};
}

// getUseRadius() stays true when a polygon arrives later, on the costmap's topic or as a parameter.
bool is_round(nav2_costmap_2d::Costmap2DROS &costmap) {
  const auto corners = costmap.getUnpaddedRobotFootprint();
  const auto is_on_circle = [&corners](const auto &corner) {
    return std::abs(std::hypot(corner.x, corner.y) - std::hypot(corners[0].x, corners[0].y)) < 1e-6;
  };
  return costmap.getUseRadius() && corners.size() == nav2_costmap_2d::makeFootprintFromRadius(1).size() &&
         std::all_of(corners.begin(), corners.end(), is_on_circle);
}

struct Footprint {
  explicit Footprint(nav2_costmap_2d::Costmap2DROS &costmap) : round(is_round(costmap)) {
    for (const auto &corner : costmap.getRobotFootprint()) corners.push_back({corner.x, corner.y});
  }

  // The result points into this.
  LawnpathBody body() const { return {corners.data(), corners.size(), round}; }

  std::vector<LawnpathCorner> corners;
  bool round;
};

Answer check(const Values &values, const Footprint &footprint) {
  const auto settings = settings_of(values);
  return {lawnpath_check(settings.data(), settings.size(), footprint.body()), lawnpath_answer_free};
}

// An exception must not unwind through Rust, so one counts as a cancel.
bool ask(void *checker) noexcept {
  try {
    const auto &is_cancelled = *static_cast<const std::function<bool()> *>(checker);
    return is_cancelled && is_cancelled();
  } catch (...) {
    return true;
  }
}

void throw_if_refused(const LawnpathAnswer &answer) {
  switch (answer.status) {
    case LAWNPATH_STATUS_OK: return;
#ifndef LAWNPATH_HUMBLE
    case LAWNPATH_STATUS_CANCELLED: throw nav2_core::PlannerCancelled(answer.message);
    case LAWNPATH_STATUS_TIMED_OUT: throw nav2_core::PlannerTimedOut(answer.message);
    case LAWNPATH_STATUS_START_OFF_MAP: throw nav2_core::StartOutsideMapBounds(answer.message);
    case LAWNPATH_STATUS_GOAL_OFF_MAP: throw nav2_core::GoalOutsideMapBounds(answer.message);
    case LAWNPATH_STATUS_NO_VALID_PATH: throw nav2_core::NoValidPathCouldBeFound(answer.message);
#endif
    default: throw nav2_core::PlannerException(answer.message);
  }
}

nav_msgs::msg::Path path_of(const LawnpathAnswer &answer, const nav_msgs::msg::Path &plan) {
  nav_msgs::msg::Path path;
  path.header = plan.header;
  path.poses.resize(answer.pose_count);
  for (size_t number = 0; number < answer.pose_count; ++number) {
    auto &stamped = path.poses[number];
    stamped.header = plan.header;
    stamped.pose.position.x = answer.poses[number].x;
    stamped.pose.position.y = answer.poses[number].y;
    stamped.pose.orientation.z = std::sin(answer.poses[number].yaw / 2);
    stamped.pose.orientation.w = std::cos(answer.poses[number].yaw / 2);
  }
  return path;
}

}  // namespace

class ShortcutPlanner : public nav2_core::GlobalPlanner {
 public:
  void configure(const rclcpp_lifecycle::LifecycleNode::WeakPtr &parent, std::string name,
                 std::shared_ptr<tf2_ros::Buffer> tf, std::shared_ptr<nav2_costmap_2d::Costmap2DROS> costmap) override {
    const auto node = parent.lock();
    logger_ = node->get_logger().get_child("lawnpath");
    clock_ = node->get_clock();
    costmap_ = costmap;
    prefix_ = name + ".";

    rcl_interfaces::msg::ParameterDescriptor fixed;
    fixed.description = "The planner that lawnpath wraps. It reads its own parameters from this same section.";
    fixed.read_only = true;
    declare(*node, "primary_planner", rclcpp::ParameterValue("nav2_navfn_planner::NavfnPlanner"), fixed);
    const auto primary = node->get_parameter(prefix_ + "primary_planner").as_string();
    if (primary == "lawnpath::ShortcutPlanner") throw nav2_core::PlannerException("primary_planner must be another");
    primary_ = loader_.createUniqueInstance(primary);
    // It goes first, so that a parameter which both have, such as allow_unknown, keeps the planner's default.
    primary_->configure(parent, name, tf, costmap);

    Values initial;
    LawnpathParameter parameter;
    for (size_t number = 0; lawnpath_parameter(number, &parameter); ++number) {
      rcl_interfaces::msg::ParameterDescriptor descriptor;
      descriptor.description = parameter.description;
      // So that `clearance: 1` is a metre, and not an error.
      descriptor.dynamic_typing = true;
      if (!parameter.is_planners) declare(*node, parameter.name, default_of(parameter), descriptor);
      if (node->has_parameter(prefix_ + parameter.name)) {
        initial[parameter.name] = text_of(node->get_parameter(prefix_ + parameter.name));
      }
    }
    throw_if_refused(*check(initial, Footprint(*costmap_)));
    store(initial);
#ifdef LAWNPATH_HUMBLE
    checker_ = node->add_on_set_parameters_callback([this](const auto &changes) {
      const auto result = judge(changes);
      if (result.successful) store(values(changes));
      return result;
    });
#else
    checker_ = node->add_on_set_parameters_callback([this](const auto &changes) { return judge(changes); });
    // This one runs only for changes that every callback has accepted.
    keeper_ = node->add_post_set_parameters_callback([this](const auto &changes) { store(values(changes)); });
#endif
  }

  void cleanup() override {
    checker_.reset();
    keeper_.reset();
    primary_->cleanup();
    primary_.reset();
  }

  void activate() override {
    memory_.reset(lawnpath_memory_new());
    primary_->activate();
  }

  void deactivate() override { primary_->deactivate(); }

#ifdef LAWNPATH_HUMBLE
  nav_msgs::msg::Path createPlan(const PoseStamped &start, const PoseStamped &goal) override {
    return route(start, [&] { return primary_->createPlan(start, goal); }, {});
  }
#else
  nav_msgs::msg::Path createPlan(const PoseStamped &start, const PoseStamped &goal,
                                 std::function<bool()> is_cancelled) override {
    return route(start, [&] { return primary_->createPlan(start, goal, is_cancelled); }, is_cancelled);
  }
#endif

 private:
  nav_msgs::msg::Path route(const PoseStamped &start, const std::function<nav_msgs::msg::Path()> &make_plan,
                            std::function<bool()> is_cancelled) {
    const auto current = values();
    const auto settings = settings_of(current);

    // The lock is held across both, so that the route is made on the very map that the plan was.
    auto &map = *costmap_->getCostmap();
    std::unique_lock lock(*map.getMutex());
    const auto plan = make_plan();
    LawnpathRequest request{};
    request.costmap.width = map.getSizeInCellsX();
    request.costmap.height = map.getSizeInCellsY();
    request.costmap.resolution = map.getResolution();
    request.costmap.origin = {map.getOriginX(), map.getOriginY(), 0};
    const std::vector<uint8_t> costs(map.getCharMap(),
                                     map.getCharMap() + size_t{request.costmap.width} * request.costmap.height);
    lock.unlock();

    const Footprint footprint(*costmap_);
    std::vector<LawnpathPose> poses(plan.poses.size());
    std::transform(plan.poses.begin(), plan.poses.end(), poses.begin(), pose_of);
    request.costmap.costs = costs.data();
    request.body = footprint.body();
    request.plan = poses.data();
    request.pose_count = poses.size();
    request.start = pose_of(start);
    request.settings = settings.data();
    request.setting_count = settings.size();
    request.is_cancelled = ask;
    request.context = &is_cancelled;

    // The planner server's two actions have a thread each.
    const std::lock_guard remembering(memory_mutex_);
    const Answer answer(lawnpath_route(&request, memory_.get()), lawnpath_answer_free);
    throw_if_refused(*answer);
    if (*answer->message != '\0') RCLCPP_WARN_THROTTLE(logger_, *clock_, 5000, "%s", answer->message);
    return path_of(*answer, plan);
  }

  void declare(rclcpp_lifecycle::LifecycleNode &node, const std::string &name, const rclcpp::ParameterValue &value,
               const rcl_interfaces::msg::ParameterDescriptor &descriptor) const {
    if (!node.has_parameter(prefix_ + name)) node.declare_parameter(prefix_ + name, value, descriptor);
  }

  // A plan must never ask the node for a parameter. The planner server holds a lock while it plans, and a change of
  // parameters waits for that lock while it holds the node's, so the two would wait for ever.
  Values values(const std::vector<rclcpp::Parameter> &changes = {}) const {
    const std::lock_guard lock(values_mutex_);
    auto changed = values_;
    for (auto &[name, value] : changed) {
      for (const auto &change : changes) {
        if (change.get_name() == prefix_ + name) value = text_of(change);
      }
    }
    return changed;
  }

  void store(const Values &accepted) {
    const std::lock_guard lock(values_mutex_);
    values_ = accepted;
  }

  rcl_interfaces::msg::SetParametersResult judge(const std::vector<rclcpp::Parameter> &changes) const {
    const auto answer = check(values(changes), Footprint(*costmap_));
    rcl_interfaces::msg::SetParametersResult result;
    result.successful = answer->status == LAWNPATH_STATUS_OK;
    result.reason = answer->message;
    return result;
  }

  // The loader must outlive what it has loaded.
  pluginlib::ClassLoader<nav2_core::GlobalPlanner> loader_{"nav2_core", "nav2_core::GlobalPlanner"};
  nav2_core::GlobalPlanner::Ptr primary_;
  rclcpp::Logger logger_ = rclcpp::get_logger("lawnpath");
  rclcpp::Clock::SharedPtr clock_;
  std::shared_ptr<nav2_costmap_2d::Costmap2DROS> costmap_;
  std::string prefix_;
  mutable std::mutex values_mutex_;
  Values values_;
  rclcpp::node_interfaces::OnSetParametersCallbackHandle::SharedPtr checker_;
  // The handle of a callback, whose type Humble does not have.
  std::shared_ptr<void> keeper_;
  std::mutex memory_mutex_;
  std::unique_ptr<LawnpathMemory, decltype(&lawnpath_memory_free)> memory_{nullptr, lawnpath_memory_free};
};

}  // namespace lawnpath

PLUGINLIB_EXPORT_CLASS(lawnpath::ShortcutPlanner, nav2_core::GlobalPlanner)
