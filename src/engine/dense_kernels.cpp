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

void neighbours_kernel(const Neighbours& form, const Block& block) {
  const Floats d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t dimensions = block.inputs.size();
  const auto infinity = hn::Set(d, std::numeric_limits<float>::infinity());
  // For each lane, the nearest points so far, nearest first.
  alignas(64) std::array<std::array<float, 16>, max_neighbours> distances;
  alignas(64) std::array<std::array<float, 16>, max_neighbours> values;

  for (std::size_t row = 0; row < block.rows; row += lanes) {
    for (std::size_t rank = 0; rank < form.count; ++rank) {
      hn::Store(infinity, d, distances[rank].data());
      hn::Store(hn::NaN(d), d, values[rank].data());
    }
    for (std::size_t point = 0; point < form.values.size(); ++point) {
      auto distance = hn::Zero(d);
      for (std::size_t i = 0; i < dimensions; ++i) {
        const auto difference =
            hn::Sub(hn::LoadU(d, block.inputs[i] + row), hn::Set(d, form.points[point * dimensions + i]));
        distance = hn::Add(distance, hn::Mul(difference, difference));
      }
      if (hn::AllFalse(d, hn::Lt(distance, hn::Load(d, distances[form.count - 1].data())))) continue;

      // From the first rank that the point beats, each entry moves down one.
      auto carried_distance = distance;
      auto carried_value = hn::Set(d, form.values[point]);
      for (std::size_t rank = 0; rank < form.count; ++rank) {
        const auto held_distance = hn::Load(d, distances[rank].data());
        const auto held_value = hn::Load(d, values[rank].data());
        const auto displaced = hn::Lt(distance, held_distance);
        hn::Store(hn::IfThenElse(displaced, carried_distance, held_distance), d, distances[rank].data());
        hn::Store(hn::IfThenElse(displaced, carried_value, held_value), d, values[rank].data());
        carried_distance = hn::IfThenElse(displaced, held_distance, carried_distance);
        carried_value = hn::IfThenElse(displaced, held_value, carried_value);
      }
    }
    auto sum = hn::Zero(d);
    for (std::size_t rank = 0; rank < form.count; ++rank) sum = hn::Add(sum, hn::Load(d, values[rank].data()));
    hn::StoreU(hn::Div(sum, hn::Set(d, static_cast<float>(form.count))), d, block.result + row);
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
