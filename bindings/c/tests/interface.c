// Uses the C interface as the plugin does. scripts/test runs it under AddressSanitizer, which also finds leaks.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lawnpath.h"

#define CHECK(condition) ((condition) ? (void)++checks : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

enum { SIDE = 100, POSES = 121, LETHAL = 254 };

static const LawnpathBody NO_BODY;
static int checks;
static uint8_t costs[SIDE * SIDE];
static LawnpathPose plan[POSES];

// A lawn of 5 x 5 m with a bed in one quarter, and a plan round its corner.
static LawnpathRequest round_the_bed(const LawnpathSetting *settings, size_t count) {
  for (int cell = 0; cell < SIDE * SIDE; ++cell) costs[cell] = cell % SIDE < 70 && cell / SIDE >= 30 ? LETHAL : 0;
  for (int pose = 0; pose < POSES; ++pose) {
    plan[pose] = (LawnpathPose){1.0 + 0.05 * fmin(pose, 60), 1.0 + 0.05 * fmax(pose - 60, 0), 0.25};
  }
  const LawnpathCostmap costmap = {.costs = costs, .width = SIDE, .height = SIDE, .resolution = 0.05};
  return (LawnpathRequest){.costmap = costmap, .plan = plan, .pose_count = POSES, .start = plan[0],
                           .settings = settings, .setting_count = count};
}

static bool ends_with(LawnpathAnswer *answer, LawnpathStatus status, const char *words) {
  const bool matches = answer->status == status && strstr(answer->message, words) != NULL &&
                       (status == LAWNPATH_STATUS_OK || answer->pose_count == 0);
  if (!matches) fprintf(stderr, "status %d: %s\n", (int)answer->status, answer->message);
  lawnpath_answer_free(answer);
  return matches;
}

static bool count_down(void *looks_left) { return --*(int *)looks_left < 0; }

static void the_defaults_are_listed_and_sound(void) {
  LawnpathSetting settings[64];
  LawnpathParameter parameter;
  size_t count = 0, ours = 0;
  bool moves = false;
  for (; count < 64 && lawnpath_parameter(count, &parameter); ++count) {
    if (!parameter.is_planners) settings[ours++] = (LawnpathSetting){parameter.name, parameter.default_value};
    moves |= strcmp(parameter.name, "move_waypoints") == 0 && strcmp(parameter.default_value, "true") == 0;
  }
  CHECK(ours >= 17 && count > ours && moves && !lawnpath_parameter(0, NULL));
  CHECK(ends_with(lawnpath_check(settings, ours, NO_BODY), LAWNPATH_STATUS_OK, ""));
}

static void a_corner_becomes_an_arc_that_keeps_its_distance(void) {
  const LawnpathSetting settings[] = {{"turning_radius", "0.5"}, {"clearance", "0.3"}, {"keep_start_heading", "true"}};
  LawnpathRequest request = round_the_bed(settings, 3);
  request.start.yaw = -0.5;
  LawnpathAnswer *answer = lawnpath_route(&request, NULL);
  CHECK(answer->status == LAWNPATH_STATUS_OK && answer->pose_count > 80 && fabs(answer->poses[0].yaw + 0.5) < 1e-6);
  const LawnpathPose goal = answer->poses[answer->pose_count - 1];
  CHECK(goal.x == 4.0 && goal.y == 4.0 && goal.yaw == 0.25);
  for (size_t number = 1; number + 1 < answer->pose_count; ++number) {
    const LawnpathPose pose = answer->poses[number];
    CHECK(fabs(pose.yaw - answer->poses[number - 1].yaw) < 0.101);
    CHECK(hypot(fmax(pose.x - 3.5, 0), fmax(1.5 - pose.y, 0)) > 0.299);
  }
  lawnpath_answer_free(answer);
}

static void the_costmaps_footprint_counts_unless_it_is_replaced(void) {
  const LawnpathCorner wide[] = {{0.1, 0.9}, {0.1, -0.9}, {-0.1, -0.9}, {-0.1, 0.9}};
  const LawnpathSetting settings[] = {{"max_deviation", "0.05"}, {"time_budget", "0"}, {"footprint", "[]"}};
  LawnpathRequest request = round_the_bed(settings, 2);
  request.body.corners = wide;
  request.body.corner_count = 4;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_NO_VALID_PATH, "the body does not fit"));
  const LawnpathSetting hurried = {"time_budget", "1e-12"};
  LawnpathRequest late = request;
  late.settings = &hurried;
  late.setting_count = 1;
  CHECK(ends_with(lawnpath_route(&late, NULL), LAWNPATH_STATUS_TIMED_OUT, "time_budget"));
  request.setting_count = 3;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_OK, ""));
  request.body.corner_count = 2;
  CHECK(ends_with(lawnpath_check(NULL, 0, request.body), LAWNPATH_STATUS_INVALID_INPUT, "footprint must have an area"));
}

static void a_memory_keeps_the_route(void) {
  LawnpathMemory *memory = lawnpath_memory_new();
  LawnpathRequest request = round_the_bed(NULL, 0);
  CHECK(ends_with(lawnpath_route(&request, memory), LAWNPATH_STATUS_OK, ""));
  request.start.y -= 0.05;
  LawnpathAnswer *kept = lawnpath_route(&request, memory), *fresh = lawnpath_route(&request, NULL);
  CHECK(fabs(kept->poses[0].y - 1.0) < 1e-6 && fabs(fresh->poses[0].y - 0.95) < 1e-6);
  lawnpath_answer_free(kept);
  lawnpath_answer_free(fresh);
  lawnpath_memory_free(memory);
  lawnpath_memory_free(NULL);
}

static void each_refusal_has_its_status_and_cause(void) {
  const LawnpathSetting bad[] = {{"clearance", "wide"}, {"clearence", "1"}, {"min_clearance", "-1"}, {NULL, "1"}};
  const char *causes[] = {"clearance must be", "no option", "0 or more", "null"};
  for (int one = 0; one < 4; ++one) {
    CHECK(ends_with(lawnpath_check(&bad[one], 1, NO_BODY), LAWNPATH_STATUS_INVALID_INPUT, causes[one]));
  }
  CHECK(ends_with(lawnpath_route(NULL, NULL), LAWNPATH_STATUS_INVALID_INPUT, "null"));

  LawnpathRequest request = round_the_bed(NULL, 0);
  int looks_left = 1;
  request.is_cancelled = count_down;
  request.context = &looks_left;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_CANCELLED, "cancelled"));
  request.is_cancelled = NULL;
  plan[30].y = 3.0;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_NO_VALID_PATH, "occupied cell"));
  plan[POSES - 1].y = 9.0;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_GOAL_OFF_MAP, "off the map"));
  request.start.x = -1.0;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_START_OFF_MAP, "off the map"));
  request.pose_count = 0;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_NO_VALID_PATH, "empty"));
  request.costmap.resolution = NAN;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_INVALID_INPUT, "resolution"));
  request.costmap.costs = NULL;
  CHECK(ends_with(lawnpath_route(&request, NULL), LAWNPATH_STATUS_INVALID_INPUT, "null"));
  lawnpath_answer_free(NULL);
}

int main(void) {
  the_defaults_are_listed_and_sound();
  a_corner_becomes_an_arc_that_keeps_its_distance();
  the_costmaps_footprint_counts_unless_it_is_replaced();
  a_memory_keeps_the_route();
  each_refusal_has_its_status_and_cause();
  printf("C interface: %d checks hold\n", checks);
  return 0;
}
