// Bit-sliced forests; sliced_forest.hpp explains the method.

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/forest_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limno::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, 64>;
using Floats = hn::CappedTag<float, 16>;
using Indices = hn::RebindToSigned<Floats>;

constexpr std::size_t set_bytes = block_rows / 8;
using RowBytes = std::array<std::uint8_t, block_rows>;

// Row r is bit r / 64 of byte r % 64, so that one bit of consecutive bytes gives consecutive rows.
std::size_t byte_of(std::size_t row) { return row % set_bytes; }
std::uint8_t bit_of(std::size_t row) { return static_cast<std::uint8_t>(1U << (row / set_bytes)); }

/// Fills `sets[t]` with the rows whose value is at or below threshold t.
void find_rows_below(const Thresholds& thresholds, const float* values, std::size_t rows, RowSet* sets) {
  const Floats d;
  const Indices di;
  // A binary search of all rows a level at a time, so that the look-ups overlap.
  alignas(64) std::array<std::int32_t, block_rows> ranks{};
  for (auto step = static_cast<std::int32_t>(thresholds.sorted.size() / 2); step > 0; step /= 2) {
    const float* probes = thresholds.sorted.data() + step - 1;
    for (std::size_t row = 0; row < rows; row += hn::Lanes(d)) {
      const auto rank = hn::Load(di, ranks.data() + row);
      const auto above = hn::RebindMask(di, hn::Lt(hn::GatherIndex(d, probes, rank), hn::LoadU(d, values + row)));
      hn::Store(hn::MaskedAddOr(rank, above, rank, hn::Set(di, step)), di, ranks.data() + row);
    }
  }

  std::fill_n(sets, thresholds.count + 1, RowSet{});
  for (std::size_t row = 0; row < rows; ++row) sets[ranks[row]].bytes[byte_of(row)] |= bit_of(row);
  const Bytes db;
  for (std::size_t at = 0; at < set_bytes; at += hn::Lanes(db)) {
    auto below = hn::Zero(db);
    for (std::size_t t = 0, count = thresholds.count; t < count; ++t) {
      below = hn::Or(below, hn::Load(db, sets[t].bytes.data() + at));
      hn::Store(below, db, sets[t].bytes.data() + at);
    }
  }
}

/// Leaves in `reach` the rows that arrive at each split, then at each leaf.
void route(const SlicedTree& tree, const RowSet* table, RowSet* reach) {
  const Bytes d;
  reach[0].bytes.fill(0xff);
  const RowSet* arrived = reach;
  for (const SlicedSplit split : tree.splits) {
    for (std::size_t at = 0; at < set_bytes; at += hn::Lanes(d)) {
      const auto here = hn::Load(d, arrived->bytes.data() + at);
      const auto goes_left = hn::Load(d, table[split.goes_left].bytes.data() + at);
      hn::Store(hn::And(goes_left, here), d, reach[split.left].bytes.data() + at);
      hn::Store(hn::AndNot(goes_left, here), d, reach[split.right].bytes.data() + at);
    }
    ++arrived;
  }
}

/// Finds the rows whose leaf number has each binary digit set: the odd leaves, then the odd pairs of leaves, and so on.
/// It merges `leaves` in place, and returns the number of digits.
std::size_t fold_into_digits(RowSet* leaves, std::size_t count, RowSet* digits) {
  const Bytes d;
  std::size_t digit = 0;
  for (; count > 1; count = (count + 1) / 2, ++digit) {
    for (std::size_t at = 0; at < set_bytes; at += hn::Lanes(d)) {
      auto odd_rows = hn::Zero(d);
      for (std::size_t pair = 0; pair < count / 2; ++pair) {
        const auto odd = hn::Load(d, leaves[2 * pair + 1].bytes.data() + at);
        odd_rows = hn::Or(odd_rows, odd);
        hn::Store(hn::Or(odd, hn::Load(d, leaves[2 * pair].bytes.data() + at)), d, leaves[pair].bytes.data() + at);
      }
      hn::Store(odd_rows, d, digits[digit].bytes.data() + at);
    }
    if (count % 2 == 1) leaves[count / 2] = leaves[count - 1];
  }
  return digit;
}

/// Turns up to eight digits into a byte for each row.
void assemble_bytes(const RowSet* digits, std::size_t count, std::size_t rows, RowBytes& numbers) {
  const Bytes d;
  for (std::size_t row = 0; row < rows; row += hn::Lanes(d)) {
    const auto bit = hn::Set(d, bit_of(row));
    auto number = hn::Zero(d);
    for (std::size_t digit = count; digit-- > 0;) {
      // A true lane is -1, so this doubles the number and adds the digit.
      const auto is_set = hn::VecFromMask(d, hn::TestBit(hn::Load(d, digits[digit].bytes.data() + byte_of(row)), bit));
      number = hn::Sub(hn::Add(number, number), is_set);
    }
    hn::StoreU(number, d, numbers.data() + row);
  }
}

void add_tree(const SlicedTree& tree, const RowSet* table, RowSet* reach, const Block& block) {
  route(tree, table, reach);
  std::array<RowSet, 16> digits;
  const std::size_t count = fold_into_digits(reach + tree.splits.size(), tree.leaves.size(), digits.data());
  alignas(64) RowBytes low;
  alignas(64) RowBytes high;
  assemble_bytes(digits.data(), std::min<std::size_t>(count, 8), block.rows, low);
  if (count > 8) assemble_bytes(digits.data() + 8, count - 8, block.rows, high);

  const Floats d;
  const Indices di;
  const hn::Rebind<std::uint8_t, Floats> narrow;
  const float* leaves = tree.leaves.data();
  float* sums = block.result;
  for (std::size_t row = 0, rows = block.rows; row < rows; row += hn::Lanes(d)) {
    auto leaf = hn::PromoteTo(di, hn::LoadU(narrow, low.data() + row));
    if (count > 8) leaf = hn::Or(leaf, hn::ShiftLeft<8>(hn::PromoteTo(di, hn::LoadU(narrow, high.data() + row))));
    hn::StoreU(hn::Add(hn::LoadU(d, sums + row), hn::GatherIndex(d, leaves, leaf)), d, sums + row);
  }
}

/// Adds tree t's value to the column that starts at `columns + t × stride`.
void add_trees(const SlicedForest& forest, Block block, float* columns, std::size_t stride, RowSet* scratch) {
  block.result = columns;
  for (const Grove& grove : forest.groves) {
    for (const Thresholds& thresholds : grove.thresholds) {
      find_rows_below(thresholds, block.inputs[thresholds.input], block.rows, scratch + thresholds.first_set);
    }
    for (const SlicedTree& tree : grove.trees) {
      add_tree(tree, scratch, scratch + grove.table_size, block);
      block.result += stride;
    }
  }
}

void forest_kernel(const SlicedForest& forest, const Block& block, RowSet* scratch) {
  std::fill_n(block.result, block_rows, 0.0F);
  add_trees(forest, block, block.result, 0, scratch);
  for (std::size_t row = 0; row < block.rows; ++row)
    block.result[row] = forest.bias + forest.weight * block.result[row];
}

void median_kernel(const SlicedForest& forest, std::span<const float> weights, const Block& block, RowSet* scratch) {
  constexpr std::size_t stride = block_rows + 16;
  // Adding to minus zero changes nothing, not even a zero's sign.
  std::vector<float> values(weights.size() * stride, -0.0F);
  add_trees(forest, block, values.data(), stride, scratch);

  const Floats d;
  const auto half = hn::Set(d, std::accumulate(weights.begin(), weights.end(), 0.0F) / 2);
  for (std::size_t row = 0; row < block.rows; row += hn::Lanes(d)) {
    auto median = hn::Inf(d);
    auto too_low = hn::Neg(hn::Inf(d));
    for (std::size_t tried = 0; tried < weights.size(); ++tried) {
      // As in a bisection, only values between the bounds found so far need weighing.
      const auto candidate = hn::LoadU(d, values.data() + tried * stride + row);
      const auto open = hn::And(hn::Lt(candidate, median), hn::Gt(candidate, too_low));
      if (hn::AllFalse(d, open)) continue;
      auto weight = hn::Zero(d);
      for (std::size_t t = 0; t < weights.size(); ++t) {
        weight = hn::Add(weight, hn::IfThenElseZero(hn::Le(hn::LoadU(d, values.data() + t * stride + row), candidate),
                                                    hn::Set(d, weights[t])));
      }
      median = hn::IfThenElse(hn::And(open, hn::Ge(weight, half)), candidate, median);
      too_low = hn::IfThenElse(hn::And(open, hn::Lt(weight, half)), candidate, too_low);
    }
    hn::StoreU(median, d, block.result + row);
  }
}

}  // namespace
}  // namespace limno::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limno {

HWY_EXPORT(forest_kernel);
HWY_EXPORT(median_kernel);

void run_kernel(const SlicedForest& forest, const Block& block, std::vector<RowSet>& scratch) {
  if (scratch.size() < forest.scratch_size) scratch.resize(forest.scratch_size);
  HWY_DYNAMIC_DISPATCH(forest_kernel)(forest, block, scratch.data());
}

void run_median_kernel(const SlicedForest& forest, std::span<const float> weights, const Block& block,
                       std::vector<RowSet>& scratch) {
  if (scratch.size() < forest.scratch_size) scratch.resize(forest.scratch_size);
  HWY_DYNAMIC_DISPATCH(median_kernel)(forest, weights, block, scratch.data());
}

}  // namespace limno
#endif
