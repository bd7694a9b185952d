// Times OMPL's Reeds-Shepp path for each turn of a case from standard input, with the body tried at every half cell.
// The formats are in benches/search/peers/turns.rs.
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/ReedsSheppStateSpace.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <string>

namespace base = ompl::base;
using Pose = base::ScopedState<base::SE2StateSpace>;

constexpr int ROUNDS = 5;
// In cells of 5 cm: the turning radius, and the body's rear, front and half width.
constexpr double RADIUS = 6, STRIDE = 0.5;
constexpr int REAR = -2, FRONT = 9, SIDE = 4;

struct Map {
  long rows = 0, cols = 0;
  std::string cells;

  // It tries a point of the outline in each cell.
  bool fits(const Pose &pose) const {
    const double cosine = std::cos(pose->getYaw()), sine = std::sin(pose->getYaw());
    const auto is_free = [&](double ahead, double left) {
      const double x = pose->getX() + ahead * cosine - left * sine, y = pose->getY() + ahead * sine + left * cosine;
      return x >= 0 && y >= 0 && long(x) < cols && long(y) < rows && cells[long(y) * cols + long(x)] == '.';
    };
    bool is_clear = true;
    for (int ahead = REAR; ahead <= FRONT; ++ahead) {
      is_clear = is_clear && is_free(ahead, SIDE) && is_free(ahead, -SIDE);
    }
    for (int left = 1 - SIDE; left < SIDE; ++left) is_clear = is_clear && is_free(REAR, left) && is_free(FRONT, left);
    return is_clear;
  }
};

int main() {
  Map map;
  std::string line;
  std::cin >> map.rows >> map.cols;
  for (long row = 0; row < map.rows && std::cin >> line; ++row) map.cells += line;

  const auto space = std::make_shared<base::ReedsSheppStateSpace>(RADIUS);
  Pose from(space), to(space), on_the_way(space);
  long turns = 0;
  for (std::cin >> turns; turns-- > 0 && std::cin >> from[0] >> from[1] >> from[2] >> to[0] >> to[1] >> to[2];) {
    double best = INFINITY;
    bool fits = true;
    for (int round = 0; round < ROUNDS; ++round) {
      const auto before = std::chrono::steady_clock::now();
      auto path = space->reedsShepp(from.get(), to.get());
      const int parts = int(path.length() * RADIUS / STRIDE) + 1;
      for (int part = 0; part <= parts; ++part) {
        bool is_new = false;
        space->interpolate(from.get(), to.get(), double(part) / parts, is_new, path, on_the_way.get());
        fits = map.fits(on_the_way) && fits;
      }
      best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
    }
    std::cout << best << ' ' << fits << '\n';
  }
}
