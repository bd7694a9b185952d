// Times one of OMPL's path simplifiers, with our line test, on a case from standard input.
// The formats are in benches/search/peers/cells.rs.
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/base/ScopedState.h>
#include <ompl/geometric/PathSimplifier.h>

#include <chrono>
#include <cmath>
#include <iostream>

namespace base = ompl::base;
using ompl::geometric::PathGeometric;

static double coordinate(const base::State *state, int axis) {
  return state->as<base::RealVectorStateSpace::StateType>()->values[axis];
}

struct CellLine : base::MotionValidator {
  std::string cells;
  long width;

  CellLine(const base::SpaceInformationPtr &space, std::string cells, long width)
      : MotionValidator(space), cells(std::move(cells)), width(width) {}

  bool checkMotion(const base::State *a, const base::State *b) const override {
    const auto cell = [](const base::State *state, int axis) { return long(coordinate(state, axis) + 0.5); };
    long major = cell(b, 1) - cell(a, 1), minor = cell(b, 0) - cell(a, 0), along = 1, across = width;
    if (std::abs(minor) > std::abs(major)) {
      std::swap(major, minor);
      std::swap(along, across);
    }
    const long steps = std::abs(major);
    long offset = cell(a, 0) * width + cell(a, 1), error = steps - (minor < 0);
    for (long step = 0; step <= steps; ++step) {
      if (cells[offset] == '#') return false;
      offset += major < 0 ? -along : along;
      if ((error += 2 * std::abs(minor)) >= 2 * steps) {
        offset += minor < 0 ? -across : across;
        error -= 2 * steps;
      }
    }
    return true;
  }

  bool checkMotion(const base::State *, const base::State *, std::pair<base::State *, double> &) const override {
    throw std::logic_error("neither simplifier asks for the last valid state");
  }
};

int main(int, char **arguments) {
  const bool is_rope = std::string(arguments[1]) == "ropeShortcutPath";
  ompl::msg::noOutputHandler();
  ompl::RNG::setSeed(1);

  long rows, cols, count;
  std::string cells, line;
  std::cin >> rows >> cols;
  for (long row = 0; row < rows && std::cin >> line; ++row) cells += line;
  const auto plane = std::make_shared<base::RealVectorStateSpace>(2);
  plane->setBounds(0, std::max(rows, cols));
  const auto space = std::make_shared<base::SpaceInformation>(plane);
  const auto lines = std::make_shared<CellLine>(space, cells, cols);
  space->setMotionValidator(lines);
  space->setStateValidityChecker([&](const base::State *state) { return lines->checkMotion(state, state); });
  space->setup();

  std::cin >> count;
  std::vector<PathGeometric> routes(count, PathGeometric(space)), answers;
  for (auto &route : routes) {
    base::ScopedState<> state(plane);
    for (std::cin >> count; count-- > 0 && std::cin >> state[0] >> state[1];) route.append(state.get());
  }

  ompl::geometric::PathSimplifier simplifier(space);
  double best = INFINITY;
  for (double spent = 0; spent < 0.2;) {
    auto paths = routes;
    const auto before = std::chrono::steady_clock::now();
    for (auto &path : paths) is_rope ? simplifier.ropeShortcutPath(path) : simplifier.reduceVertices(path);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count();
    best = std::min(best, seconds);
    spent += seconds;
    // The answer is that of the first round, so that it does not depend on the machine's speed.
    if (answers.empty()) answers = paths;
  }

  std::cout.precision(17);
  std::cout << best << '\n';
  for (auto &path : answers) {
    for (const auto *state : path.getStates()) std::cout << coordinate(state, 0) << ' ' << coordinate(state, 1) << ' ';
    std::cout << '\n';
  }
}
