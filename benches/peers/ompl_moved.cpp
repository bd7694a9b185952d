// Times OMPL's `simplifyMax` on a case from standard input. With the argument `smoothBSpline`, that follows it.
// The formats are in benches/search/peers/moved.rs.
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/PathSimplifier.h>

#include <chrono>
#include <iostream>

#include "clearance.h"

namespace base = ompl::base;
using ompl::geometric::PathGeometric;

constexpr int ROUNDS = 5;

static Point point(const base::State *state) {
  const double *values = state->as<base::RealVectorStateSpace::StateType>()->values;
  return {values[0], values[1]};
}

struct ClearLine : base::MotionValidator {
  const Clearance &clearance;

  ClearLine(const base::SpaceInformationPtr &space, const Clearance &clearance)
      : MotionValidator(space), clearance(clearance) {}

  bool checkMotion(const base::State *a, const base::State *b) const override {
    return clearance.allows(point(a), point(b));
  }

  bool checkMotion(const base::State *, const base::State *, std::pair<base::State *, double> &) const override {
    throw std::logic_error("the simplifier does not ask for the last valid state");
  }
};

int main(int count, char **arguments) {
  const bool ends_with_spline = count > 1 && std::string(arguments[1]) == "smoothBSpline";
  ompl::msg::noOutputHandler();
  ompl::RNG::setSeed(1);

  long rows, cols, plans, poses;
  double wanted;
  std::string cells, line;
  std::cin >> rows >> cols >> wanted;
  for (long row = 0; row < rows && std::cin >> line; ++row) cells += line;
  Clearance clearance(cells, rows, cols, wanted);

  const auto plane = std::make_shared<base::RealVectorStateSpace>();
  plane->addDimension(0, cols);
  plane->addDimension(0, rows);
  const auto space = std::make_shared<base::SpaceInformation>(plane);
  space->setMotionValidator(std::make_shared<ClearLine>(space, clearance));
  space->setStateValidityChecker([&](const base::State *at) { return clearance.allows(point(at), point(at)); });
  space->setup();
  ompl::geometric::PathSimplifier simplifier(space);

  std::cout.precision(17);
  for (std::cin >> plans; plans-- > 0;) {
    PathGeometric plan(space), answer(space);
    std::vector<Point> points;
    base::ScopedState<> state(plane);
    for (std::cin >> poses; poses-- > 0 && std::cin >> state[0] >> state[1];) {
      plan.append(state.get());
      points.push_back(point(state.get()));
    }
    clearance.excuse(points);
    if (!plan.check()) {
      std::cerr << "OMPL was given a plan that is not valid\n";
      return 1;
    }

    double best = INFINITY;
    for (int round = 0; round < ROUNDS; ++round) {
      PathGeometric path = plan;
      const auto before = std::chrono::steady_clock::now();
      simplifier.simplifyMax(path);
      if (ends_with_spline) simplifier.smoothBSpline(path);
      best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
      if (round == 0) answer = path;
    }
    std::cout << best;
    for (const auto *waypoint : answer.getStates()) std::cout << ' ' << point(waypoint).x << ' ' << point(waypoint).y;
    std::cout << '\n';
  }
}
