// The kernels of the forms that are plain arithmetic on every input.

#include <array>
#include <limits>

#include "engine/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/dense_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limno::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;

void scaling_kernel(const Scaling& scaling, const Block& block) {
  const Floats d;
  for (std::size_t row = 0; row < block.rows; row += hn::Lanes(d)) {
    const auto centred = hn::Sub(hn::LoadU(d, block.inputs[0] + row), hn::Set(d, scaling.centre));
    hn::StoreU(hn::Div(centred, hn::Set(d, scaling.spread)), d, block.result + row);
  }
}

void linear_kernel(const Linear& linear, const Block& block) {
  const Floats d;
  for (std::size_t row = 0; row < block.rows; row += hn::Lanes(d)) {
    auto sum = hn::Set(d, linear.bias);
    for (std::size_t i = 0; i < linear.weights.size(); ++i) {
      sum = hn::Add(sum, hn::Mul(hn::Set(d, linear.weights[i]), hn::LoadU(d, block.inputs[i] + row)));
    }
    hn::StoreU(sum, d, block.result + row);
  }
}

// Neighbours are found for a strip of rows at once, so that the work on one vector overlaps that on the next.
constexpr std::size_t strip_rows = 64;
struct alignas(64) Strip {
  std::array<float, strip_rows> at;
};

void squared_distances(const Block& block, std::size_t first_row, const float* point, Strip& distances) {
  const Floats d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t row = 0; row < strip_rows; row += 4 * lanes) {
    auto sum0 = hn::Zero(d);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    for (std::size_t i = 0; i < block.inputs.size(); ++i) {
      const float* values = block.inputs[i] + first_row + row;
      const auto coordinate = hn::Set(d, point[i]);
      const auto difference0 = hn::Sub(hn::LoadU(d, values), coordinate);
      const auto difference1 = hn::Sub(hn::LoadU(d, values + lanes), coordinate);
      const auto difference2 = hn::Sub(hn::LoadU(d, values + 2 * lanes), coordinate);
      const auto difference3 = hn::Sub(hn::LoadU(d, values + 3 * lanes), coordinate);
      sum0 = hn::Add(sum0, hn::Mul(difference0, difference0));
      sum1 = hn::Add(sum1, hn::Mul(difference1, difference1));
      sum2 = hn::Add(sum2, hn::Mul(difference2, difference2));
      sum3 = hn::Add(sum3, hn::Mul(difference3, difference3));
    }
    hn::Store(sum0, d, distances.at.data() + row);
    hn::Store(sum1, d, distances.at.data() + row + lanes);
    hn::Store(sum2, d, distances.at.data() + row + 2 * lanes);
    hn::Store(sum3, d, distances.at.data() + row + 3 * lanes);
  }
}

/// For each row, the nearest points so far, nearest first.
struct Nearest {
  std::array<Strip, max_neighbours> distances;
  std::array<Strip, max_neighbours> values;
};

void insert_point(const Strip& distances, float value, std::size_t count, Nearest& nearest) {
  const Floats d;
  auto beats_last = hn::MaskFalse(d);
  for (std::size_t row = 0; row < strip_rows; row += hn::Lanes(d)) {
    beats_last = hn::Or(beats_last, hn::Lt(hn::Load(d, distances.at.data() + row),
                                           hn::Load(d, nearest.distances[count - 1].at.data() + row)));
  }
  if (hn::AllFalse(d, beats_last)) return;

  for (std::size_t row = 0; row < strip_rows; row += hn::Lanes(d)) {
    // From the first rank that the point beats, each entry moves down one.
    const auto distance = hn::Load(d, distances.at.data() + row);
    auto carried_distance = distance;
    auto carried_value = hn::Set(d, value);
    for (std::size_t rank = 0; rank < count; ++rank) {
      const auto held_distance = hn::Load(d, nearest.distances[rank].at.data() + row);
      const auto held_value = hn::Load(d, nearest.values[rank].at.data() + row);
      const auto displaced = hn::Lt(distance, held_distance);
      hn::Store(hn::IfThenElse(displaced, carried_distance, held_distance), d, nearest.distances[rank].at.data() + row);
      hn::Store(hn::IfThenElse(displaced, carried_value, held_value), d, nearest.values[rank].at.data() + row);
      carried_distance = hn::IfThenElse(displaced, held_distance, carried_distance);
      carried_value = hn::IfThenElse(displaced, held_value, carried_value);
    }
  }
}

void neighbours_kernel(const Neighbours& form, const Block& block) {
  Nearest nearest;
  Strip distances;
  for (std::size_t first_row = 0; first_row < block.rows; first_row += strip_rows) {
    for (std::size_t rank = 0; rank < form.count; ++rank) {
      nearest.distances[rank].at.fill(std::numeric_limits<float>::infinity());
      nearest.values[rank].at.fill(std::numeric_limits<float>::quiet_NaN());
    }
    for (std::size_t point = 0; point < form.values.size(); ++point) {
      squared_distances(block, first_row, form.points.data() + point * block.inputs.size(), distances);
      insert_point(distances, form.values[point], form.count, nearest);
    }
    for (std::size_t row = 0; row < strip_rows; ++row) {
      float sum = 0;
      for (std::size_t rank = 0; rank < form.count; ++rank) sum += nearest.values[rank].at[row];
      block.result[first_row + row] = sum / static_cast<float>(form.count);
    }
  }
}

}  // namespace
}  // namespace limno::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limno {

HWY_EXPORT(scaling_kernel);
HWY_EXPORT(linear_kernel);
HWY_EXPORT(neighbours_kernel);

void run_kernel(const Scaling& scaling, const Block& block) { HWY_DYNAMIC_DISPATCH(scaling_kernel)(scaling, block); }
void run_kernel(const Linear& linear, const Block& block) { HWY_DYNAMIC_DISPATCH(linear_kernel)(linear, block); }
void run_kernel(const Neighbours& neighbours, const Block& block) {
  HWY_DYNAMIC_DISPATCH(neighbours_kernel)(neighbours, block);
}

}  // namespace limno
#endif
