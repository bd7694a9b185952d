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
  // Text.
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

// One option. Its strings last as long as the library is loaded.
typedef struct LawnpathParameter {
  // Its name.
  const char *name;
  // What it means.
  const char *description;
  // What it holds.
  enum LawnpathKind kind;
  // Its default, as text.
  const char *default_value;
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
  // The costmap's footprint. It is used if the option `footprint` is empty, unless `is_round`.
  const struct LawnpathCorner *footprint;
  // How many corners it has.
  size_t corner_count;
  // Whether the footprint only stands for a radius, which the costmap's inscribed cells already allow for.
  bool is_round;
} LawnpathCostmap;

// A plan to make a route of. It stays the caller's, and is read only during the call. An array of none may be null.
typedef struct LawnpathRequest {
  // The map that the plan was made on.
  struct LawnpathCostmap costmap;
  // The plan's poses.
  const struct LawnpathPose *plan;
  // How many there are.
  size_t pose_count;
  // The way that the robot faces. It replaces the first pose's yaw, which many planners leave at 0.
  double start_yaw;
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

// Writes the option with this number to `parameter`. It returns false, and writes nothing, past the last.
bool lawnpath_parameter(size_t number, struct LawnpathParameter *parameter);

// Checks settings together. The answer is never null.
//
// # Safety
// `settings` must be null, or point to `count` settings whose strings end in a NUL.
struct LawnpathAnswer *lawnpath_check(const struct LawnpathSetting *settings, size_t count);

// Makes a route of a plan. The answer is never null. Several threads may call this at once.
//
// # Safety
// Each pointer must be null, or valid for as many items as the request says.
struct LawnpathAnswer *lawnpath_route(const struct LawnpathRequest *request);

// Frees an answer. Null is ignored.
//
// # Safety
// It must be unchanged since this library gave it, and not be used again.
void lawnpath_answer_free(struct LawnpathAnswer *answer);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
