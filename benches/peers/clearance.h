// The clearance that OMPL is asked to keep, tested exactly. Distances are in cells, and a cell is a closed square.
//
// A line must stay `clearance` from each blocked cell, or as far as the plan stays from that cell if that is less.
// So the plan itself is valid, as OMPL expects. Otherwise it would give up, or spend its time on repairs.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

struct Point {
  double x, y;
};

class Clearance {
 public:
  // `cells` has `#` for a blocked cell, row after row. All that is outside the map is blocked too.
  Clearance(const std::string &cells, long rows, long cols, double clearance)
      : clearance(clearance), border(long(clearance) + 3), width(cols + 2 * border), height(rows + 2 * border),
        usual(width * height, clearance), room(width * height, 0) {
    for (long y = 0; y < rows; ++y) {
      for (long x = 0; x < cols; ++x) {
        if (cells[y * cols + x] != '#') usual[index(x, y)] = 0, room[index(x, y)] = INFINITY;
      }
    }
    spread_room();
  }

  void excuse(const std::vector<Point> &plan) {
    wanted = usual;
    for (size_t pose = 1; pose < plan.size(); ++pose) {
      const Point a = plan[pose - 1], b = plan[pose];
      all_near(a, b, [&](long x, long y) {
        wanted[index(x, y)] = std::min<float>(wanted[index(x, y)], std::sqrt(squared_distance(a, b, x, y)));
        return true;
      });
    }
  }

  // Strides over open ground, and measures the cells beside the line only where a blocked one is near.
  bool allows(Point a, Point b) const {
    const double length = std::sqrt(squared(b.x - a.x, b.y - a.y)), per_cell = length > 0 ? 1 / length : 0;
    const auto at = [&](double along) {
      return Point{a.x + (b.x - a.x) * along * per_cell, a.y + (b.y - a.y) * along * per_cell};
    };
    const auto keeps_clear = [&](long x, long y) {
      const double least = wanted[index(x, y)] - SLACK;
      return least <= 0 || squared_distance(a, b, x, y) >= least * least;
    };
    for (double along = 0; along <= length;) {
      const Point here = at(along);
      const double stride = room[index(long(here.x), long(here.y))] - clearance;
      if (stride < 1 && !all_near(here, at(std::min(along + NEAR_STRIDE, length)), keeps_clear)) return false;
      along += stride < 1 ? NEAR_STRIDE : stride;
    }
    return true;
  }

 private:
  static constexpr double SLACK = 1e-3, NEAR_STRIDE = 4;
  double clearance;
  long border, width, height;
  // For each cell: the distance to keep from it, for any plan and for this one.
  std::vector<float> usual, wanted;
  // For each cell: no point of it is nearer than this to a blocked cell.
  std::vector<float> room;

  long index(long x, long y) const { return (y + border) * width + x + border; }

  static double squared(double x, double y) { return x * x + y * y; }

  // The gap between two squares is one cell less on each axis than that between their centres.
  void spread_room() {
    for (long cell = width; cell < width * height; ++cell) room[cell] = std::min(room[cell], room[cell - width] + 1);
    for (long cell = width * (height - 1); cell-- > 0;) room[cell] = std::min(room[cell], room[cell + width] + 1);
    for (auto row = room.begin(); row != room.end(); row += width) {
      const std::vector<float> upright(row, row + width);
      for (long x = 0; x < width; ++x) {
        double least = INFINITY;
        // The blocked border ends this loop before it leaves the row.
        for (long aside = 0; squared(std::max(aside - 1, 0L), 0) < least; ++aside) {
          const double rise = std::min(upright[x - aside], upright[x + aside]);
          least = std::min(least, squared(std::max(aside - 1, 0L), std::max(rise - 1, 0.0)));
        }
        row[x] = std::sqrt(least);
      }
    }
  }

  template <class Test>
  bool all_near(Point a, Point b, Test test) const {
    const auto cell = [&](double at) { return long(at + border) - border; };
    const long left = cell(std::min(a.x, b.x) - clearance), right = cell(std::max(a.x, b.x) + clearance);
    for (long y = cell(std::min(a.y, b.y) - clearance), top = cell(std::max(a.y, b.y) + clearance); y <= top; ++y) {
      for (long x = left; x <= right; ++x) {
        if (!test(x, y)) return false;
      }
    }
    return true;
  }

  static double squared_distance(Point a, Point b, long x, long y) {
    // From here on, the cell's centre is the origin.
    a = {a.x - x - 0.5, a.y - y - 0.5}, b = {b.x - x - 0.5, b.y - y - 0.5};
    const double dx = b.x - a.x, dy = b.y - a.y, span = squared(dx, dy), side = a.x * dy - a.y * dx;
    const bool boxes_meet = std::abs(a.x + b.x) <= 1 + std::abs(dx) && std::abs(a.y + b.y) <= 1 + std::abs(dy);
    const double overhang = std::abs(side) - (std::abs(dx) + std::abs(dy)) / 2;
    if (boxes_meet && overhang <= 0) return 0;
    const auto from_end = [](Point end) {
      return squared(std::max(std::abs(end.x) - 0.5, 0.0), std::max(std::abs(end.y) - 0.5, 0.0));
    };
    // The nearest pair of points is an end of the line, or else the corner that faces the line.
    const Point corner{std::copysign(0.5, side * dy), std::copysign(0.5, -side * dx)};
    const double along = (corner.x - a.x) * dx + (corner.y - a.y) * dy;
    if (overhang > 0 && along > 0 && along < span) return overhang * overhang / span;
    return std::min(from_end(a), from_end(b));
  }
};
