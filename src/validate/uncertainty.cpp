#include "validate/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "validate/metrics.hpp"

namespace limno {
namespace {

constexpr std::size_t resamples = 1000;
/// Resampling a few groups gives only a few different answers, and far too narrow a range.
constexpr std::size_t fewest_groups = 5;

std::vector<Rows> resampling_units(const std::vector<std::size_t>& groups) {
  std::map<std::size_t, Rows> members;
  const bool by_row = count_groups(groups) < fewest_groups;
  for (std::size_t row = 0; row < groups.size(); ++row) members[by_row ? row : groups[row]].push_back(row);
  std::vector<Rows> units;
  for (auto& [group, rows] : members) units.push_back(std::move(rows));
  return units;
}

}  // namespace

void add_uncertainty(std::vector<Standing>& standings, const TrainingSet& scored, Seed seed) {
  std::vector<Standing*> scoring;
  for (Standing& standing : standings) {
    if (standing.failure.empty()) scoring.push_back(&standing);
  }
  const std::vector<Rows> units = resampling_units(scored.groups);
  std::vector<std::vector<Scores>> resampled(scoring.size(), std::vector<Scores>(resamples));
  parallel_for(resamples, [&](std::size_t r) {
    Random random(derive_seed(seed, r));
    Rows rows;
    for (std::size_t draw = 0; draw < units.size(); ++draw) rows.append_range(units[random.below(units.size())]);
    const std::vector<double> observed = take(scored.target, rows);
    for (std::size_t s = 0; s < scoring.size(); ++s)
      resampled[s][r] = score(observed, {take(scoring[s]->predicted, rows)});
  });

  const auto lowest = static_cast<std::size_t>(
      std::ranges::min_element(scoring, {}, [](const Standing* one) { return one->held_out.log_error; }) -
      scoring.begin());
  for (std::size_t s = 0; s < scoring.size(); ++s) {
    for (const auto& [name, field] : score_fields) {
      std::vector<double> values;
      for (const Scores& scores : resampled[s]) {
        if (std::isfinite(scores.*field)) values.push_back(scores.*field);
      }
      scoring[s]->low.*field = values.empty() ? NAN : quantile(values, 0.05);
      scoring[s]->high.*field = values.empty() ? NAN : quantile(values, 0.95);
    }
    double higher = 0;
    for (std::size_t r = 0; r < resamples; ++r)
      higher += resampled[s][r].log_error > resampled[lowest][r].log_error ? 1 : 0;
    scoring[s]->tied_with_lowest = higher < 0.975 * resamples;
  }
}

}  // namespace limno
