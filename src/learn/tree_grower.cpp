#include "learn/tree_grower.hpp"

#include <algorithm>
#include <numeric>

namespace limno {
namespace {

using Order = std::vector<std::uint32_t>;

struct Totals {
  double weight = 0;
  double sum = 0;
};

/// The part of every order that holds one node's rows.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Candidate {
  /// Σ sum² / weight over both sides, which rises as the squared error falls. Negative while there is no candidate.
  double score = -1;
  std::size_t feature = 0;
  float threshold = 0;
};

double score(Totals left, Totals all) {
  const double right_sum = all.sum - left.sum;
  return left.sum * left.sum / left.weight + right_sum * right_sum / (all.weight - left.weight);
}

/// A threshold that is at least `low` and below `high`, even where the two are adjacent floats.
float between(float low, float high, double share) {
  const auto threshold = static_cast<float>(low + (double{high} - low) * share);
  return threshold < high ? threshold : low;
}

/// One tree in the making.
class Growth {
 public:
  Growth(const Matrix& x, std::span<const double> y, std::span<const double> weights, TreeOptions options,
         const std::vector<Order>& orders, Random& random)
      : x_(x),
        y_(y),
        weights_(weights),
        options_(options),
        random_(random),
        features_(all_rows(x.columns())),
        spill_(x.rows()) {
    for (const Order& order : orders) {
      orders_.push_back(order);
      std::erase_if(orders_.back(), [&](std::uint32_t row) { return weights[row] == 0; });
    }
  }

  Tree run() {
    struct Pending {
      Range range;
      std::int32_t parent = -1;
      bool is_left = false;
      std::size_t depth = 0;
    };
    Tree tree;
    // An explicit stack, since a tree on skewed data can be as deep as it has rows.
    std::vector<Pending> pending{{.range = {0, orders_.front().size()}}};
    while (!pending.empty()) {
      const Pending node = pending.back();
      pending.pop_back();
      const Totals totals = totals_of(node.range);
      const bool at_limit = node.range.end - node.range.begin < options_.min_split ||
                            (node.depth == options_.max_depth && node.depth > 0);
      const Candidate best = at_limit || is_pure(node.range) ? Candidate() : best_split(node.range, totals);
      const auto index = best.score < 0 ? ~static_cast<std::int32_t>(tree.leaves.size())
                                        : static_cast<std::int32_t>(tree.splits.size());
      if (node.parent >= 0) {
        Split& parent = tree.splits[static_cast<std::size_t>(node.parent)];
        (node.is_left ? parent.left : parent.right) = index;
      }
      if (index < 0) {
        tree.leaves.push_back(static_cast<float>(totals.sum / totals.weight));
        continue;
      }
      tree.splits.push_back({.input = static_cast<std::uint32_t>(best.feature), .threshold = best.threshold});
      const std::size_t middle = partition(node.range, best);
      pending.push_back(
          {.range = {middle, node.range.end}, .parent = index, .is_left = false, .depth = node.depth + 1});
      pending.push_back(
          {.range = {node.range.begin, middle}, .parent = index, .is_left = true, .depth = node.depth + 1});
    }
    return tree;
  }

 private:
  [[nodiscard]] std::span<const std::uint32_t> rows_of(Range range, std::size_t order = 0) const {
    return std::span(orders_[order]).subspan(range.begin, range.end - range.begin);
  }

  [[nodiscard]] Totals totals_of(Range range) const {
    Totals totals;
    for (const std::uint32_t row : rows_of(range))
      totals = {totals.weight + weights_[row], totals.sum + weights_[row] * y_[row]};
    return totals;
  }

  [[nodiscard]] bool is_pure(Range range) const {
    const auto rows = rows_of(range);
    return std::ranges::all_of(rows, [&](std::uint32_t row) { return y_[row] == y_[rows.front()]; });
  }

  Candidate best_split(Range range, Totals totals) {
    const auto wanted = std::max<std::size_t>(
        1, static_cast<std::size_t>(options_.feature_share * static_cast<double>(features_.size())));
    Candidate best;
    // Features come in random order, so that ties favour none. A constant one does not use up a try.
    for (std::size_t drawn = 0, tried = 0; drawn < features_.size() && tried < wanted; ++drawn) {
      std::swap(features_[drawn], features_[drawn + random_.below(features_.size() - drawn)]);
      const std::size_t feature = features_[drawn];
      const Candidate candidate =
          options_.random_thresholds ? try_random(range, totals, feature) : try_midpoints(range, totals, feature);
      if (candidate.score >= 0) ++tried;
      if (candidate.score > best.score) best = candidate;
    }
    return best;
  }

  [[nodiscard]] Candidate try_midpoints(Range range, Totals totals, std::size_t feature) const {
    const auto rows = rows_of(range, feature);
    const auto values = x_.column(feature);
    double best_score = -1;
    std::size_t best_at = 0;
    Totals left;
    for (std::size_t at = 0; at + 1 < rows.size(); ++at) {
      left = {left.weight + weights_[rows[at]], left.sum + weights_[rows[at]] * y_[rows[at]]};
      const double here = values[rows[at]] < values[rows[at + 1]] ? score(left, totals) : -1;
      best_at = here > best_score ? at : best_at;
      best_score = std::max(best_score, here);
    }
    return {.score = best_score,
            .feature = feature,
            .threshold = between(values[rows[best_at]], values[rows[best_at + 1]], 0.5)};
  }

  Candidate try_random(Range range, Totals totals, std::size_t feature) {
    const auto rows = rows_of(range);
    const auto values = x_.column(feature);
    float low = values[rows.front()];
    float high = low;
    for (const std::uint32_t row : rows) {
      low = std::min(low, values[row]);
      high = std::max(high, values[row]);
    }
    if (low == high) return {};
    const float threshold = between(low, high, random_.uniform());
    Totals left;
    for (const std::uint32_t row : rows) {
      const double weight = weights_[row] * static_cast<int>(values[row] <= threshold);
      left = {left.weight + weight, left.sum + weight * y_[row]};
    }
    return {.score = score(left, totals), .feature = feature, .threshold = threshold};
  }

  /// Moves the left side's rows to the front of the range in every order, each side staying sorted.
  std::size_t partition(Range range, const Candidate& split) {
    const auto values = x_.column(split.feature);
    std::size_t middle = range.begin;
    for (Order& order : orders_) {
      middle = range.begin;
      std::size_t spilled = 0;
      for (std::size_t at = range.begin; at < range.end; ++at) {
        const std::uint32_t row = order[at];
        const auto goes_left = static_cast<std::size_t>(values[row] <= split.threshold);
        order[middle] = row;
        spill_[spilled] = row;
        middle += goes_left;
        spilled += 1 - goes_left;
      }
      std::copy_n(spill_.data(), spilled, order.data() + middle);
    }
    return middle;
  }

  const Matrix& x_;
  std::span<const double> y_;
  std::span<const double> weights_;
  TreeOptions options_;
  Random& random_;
  std::vector<Order> orders_;
  std::vector<std::size_t> features_;
  Order spill_;
};

}  // namespace

TreeGrower::TreeGrower(const Matrix& x, TreeOptions options)
    : x_(&x), options_(options), orders_(options.random_thresholds ? 1 : x.columns(), Order(x.rows())) {
  for (std::size_t feature = 0; feature < orders_.size(); ++feature) {
    std::ranges::iota(orders_[feature], 0U);
    std::ranges::stable_sort(orders_[feature], {}, [&](std::uint32_t row) { return x[row, feature]; });
  }
}

Tree TreeGrower::grow(std::span<const double> y, std::span<const double> weights, Random& random) const {
  return Growth(*x_, y, weights, options_, orders_, random).run();
}

std::vector<double> tree_values(const Tree& tree, const Matrix& x) {
  std::vector<double> values(x.rows());
  for (std::size_t row = 0; row < x.rows(); ++row)
    values[row] = tree.value([&](std::uint32_t input) { return x[row, input]; });
  return values;
}

}  // namespace limno
