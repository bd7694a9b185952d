// The C interface of lawnpath. cbindgen writes this file from bindings/c/src; do not edit it.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The type of a parameter.
typedef enum LawnpathKind {
  // `true` or `false`.
  LAWNPATH_KIND_SWITCH,
  // A whole number.
  LAWNPATH_KIND_INTEGER,
  // A finite number.
  LAWNPATH_KIND_NUMBER,
  // Text, or a value that may also be `auto`.
  LAWNPATH_KIND_TEXT,
} LawnpathKind;

// How a call ended. The refusals are those that Nav2 has exceptions for.
typedef enum LawnpathStatus {
  // There is a route, or the settings are sound.
  LAWNPATH_STATUS_OK,
  // `is_cancelled` said so.
  LAWNPATH_STATUS_CANCELLED,
  // The time budget ran out before any route was found.
  LAWNPATH_STATUS_TIMED_OUT,
  // The plan starts off the map.
  LAWNPATH_STATUS_START_OFF_MAP,
  // The plan ends off the map.
  LAWNPATH_STATUS_GOAL_OFF_MAP,
  // The plan is empty, malformed or blocked.
  LAWNPATH_STATUS_NO_VALID_PATH,
  // A setting or the map is malformed.
  LAWNPATH_STATUS_INVALID_INPUT,
  // A fault in lawnpath itself.
  LAWNPATH_STATUS_INTERNAL,
} LawnpathStatus;

// What a plugin remembers between its plans: the routes that the robot is driving.
typedef struct LawnpathMemory LawnpathMemory;

// One parameter. Its strings last as long as the library is loaded.
typedef struct LawnpathParameter {
  // Its name.
  const char *name;
  // What it means.
  const char *description;
  // What it holds.
  enum LawnpathKind kind;
  // Its default, as text.
  const char *default_value;
  // Whether it is the wrapped planner's. It is then passed on if that planner has it, and never declared.
  bool is_planners;
} LawnpathParameter;

// A position in metres, and a yaw in radians.
typedef struct LawnpathPose {
  // Along the map's rows.
  double x;
  // Along its columns.
  double y;
  // From the x axis, towards the y axis.
  double yaw;
} LawnpathPose;

// It belongs to the caller, who frees it and all that it points to with one call of `lawnpath_answer_free`.
typedef struct LawnpathAnswer {
  // How the call ended.
  enum LawnpathStatus status;
  // The cause of a refusal, or a warning, or empty. It is never null.
  char *message;
  // The route as dense poses.
  struct LawnpathPose *poses;
  // Three or more for a route, and otherwise none.
  size_t pose_count;
} LawnpathAnswer;

// A value for an option, as text such as `0.2` or `true`.
typedef struct LawnpathSetting {
  // The option's name.
  const char *name;
  // Its value.
  const char *value;
} LawnpathSetting;

// A corner of the body, in metres from its turning centre.
typedef struct LawnpathCorner {
  // Forward.
  double x;
  // To the left.
  double y;
} LawnpathCorner;

// The costmap's footprint. It is used unless the settings give a body.
typedef struct LawnpathBody {
  // Its outline.
  const struct LawnpathCorner *corners;
  // How many corners it has.
  size_t corner_count;
  // Whether they only stand for a radius.
  bool is_round;
} LawnpathBody;

// A Nav2 costmap.
typedef struct LawnpathCostmap {
  // `width * height` of Nav2's own costs, 0 to 255, row by row.
  const uint8_t *costs;
  // In cells.
  uint32_t width;
  // In cells.
  uint32_t height;
  // The side of a cell, in metres.
  double resolution;
  // The outer corner of the first cell.
  struct LawnpathPose origin;
} LawnpathCostmap;

// A plan to make a route of. It stays the caller's, and is read only during the call. An array of none may be null.
typedef struct LawnpathRequest {
  // The map that the plan was made on.
  struct LawnpathCostmap costmap;
  // The robot's body.
  struct LawnpathBody body;
  // The plan's poses.
  const struct LawnpathPose *plan;
  // How many there are.
  size_t pose_count;
  // The pose that the planner was asked to start from. Its plan may start a cell away, and with no yaw.
  struct LawnpathPose start;
  // The options that differ from their defaults.
  const struct LawnpathSetting *settings;
  // How many there are.
  size_t setting_count;
  // Null, or asked now and then on the caller's thread. It must not throw.
  bool (*is_cancelled)(void *context);
  // Passed to `is_cancelled`.
  void *context;
} LawnpathRequest;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Writes the parameter with this number to `parameter`. It returns false, and writes nothing, past the last.
bool lawnpath_parameter(size_t number, struct LawnpathParameter *parameter);

// Checks settings together, and with the costmap's body. The answer is never null.
//
// # Safety
// `settings` must be null, or point to `count` settings whose strings end in a NUL. The same holds for the corners.
struct LawnpathAnswer *lawnpath_check(const struct LawnpathSetting *settings, size_t count, struct LawnpathBody body);

// Makes an empty memory, which the caller frees with `lawnpath_memory_free`.
struct LawnpathMemory *lawnpath_memory_new(void);

// Frees a memory. Null is ignored.
void lawnpath_memory_free(struct LawnpathMemory *memory);

// Makes a route of a plan, or keeps to one that is in `memory`, which may be null. The answer is never null. Several
// threads may call this at once, each with a memory of its own.
//
// # Safety
// Each pointer must be null, or valid for as many items as the request says.
struct LawnpathAnswer *lawnpath_route(const struct LawnpathRequest *request, struct LawnpathMemory *memory);

// Frees an answer. Null is ignored.
//
// # Safety
// It must be unchanged since this library gave it, and not be used again.
void lawnpath_answer_free(struct LawnpathAnswer *answer);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
