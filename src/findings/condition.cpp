#include "findings/condition.hpp"

#include <algorithm>
#include <utility>

#include "findings/hot_spots.hpp"
#include "findings/levels.hpp"
#include "standards/indices.hpp"

namespace limno {
namespace {

bool is_of(const Target& target, const Quantity& quantity) {
  if (quantity.parameter) return target.name == quantity.name && target.unit == quantity.parameter->unit;
  return key_of(target.name) == key_of(quantity.name) && key_of(target.unit.value_or("")) == key_of(quantity.unit);
}

const SketchedMap* map_of(std::span<const SketchedMap> maps, const Quantity& quantity) {
  const auto found = std::ranges::find_if(maps, [&](const SketchedMap& map) { return is_of(map.target, quantity); });
  return found == maps.end() ? nullptr : &*found;
}

/// The grade of an estimate, and the best and the worst within its interval.
struct GradeSpan {
  int grade = 0;
  int best = 0;
  int worst = 0;

  void add(const Limit& limit, double estimate, double lower, double upper) {
    const std::array grades{grade_of(limit, estimate), grade_of(limit, lower), grade_of(limit, upper)};
    grade = std::max(grade, grades[0]);
    best = std::max(best, std::ranges::min(grades));
    worst = std::max(worst, std::ranges::max(grades));
  }
};

using Graded = std::vector<std::pair<const Limit*, const MapSketch*>>;

void add_areas(const Graded& graded, const MapSketch& any, const Grid& cells, std::size_t objective,
               Condition& condition) {
  const double cell_ha = cells.pixel.area_m2 / 10'000;
  for (std::size_t cell = 0; cell < any.flags.size(); ++cell) {
    if (!any.may_be_water(cell)) continue;
    condition.water_ha += cell_ha;
    if (graded.empty() || !std::ranges::all_of(graded, [&](const auto& one) { return one.second->has_value(cell); })) {
      condition.not_assessed_ha += cell_ha;
      continue;
    }
    GradeSpan span;
    for (const auto& [limit, sketch] : graded)
      span.add(*limit, sketch->estimate[cell], sketch->lower[cell], sketch->upper[cell]);
    condition.over_ha += std::cmp_greater(span.grade, objective) ? cell_ha : 0;
    condition.surely_over_ha += std::cmp_greater(span.best, objective) ? cell_ha : 0;
  }
}

void add_trophic_state(std::span<const SketchedMap> maps, const Grid& cells, Condition& condition) {
  std::vector<Reading> means;
  for (const Quantity& quantity : trophic_quantities(Index::tli)) {
    const SketchedMap* map = map_of(maps, quantity);
    const std::optional<Level> level = map ? level_of(*map->sketch, {}, cells) : std::nullopt;
    means.push_back(level ? Reading{Reading::Kind::value, level->mean} : Reading());
    if (!level) condition.trophic_missing.push_back(quantity.name);
  }
  const auto score = trophic_score(Index::tli, means);
  if (!score || std::ranges::contains(condition.trophic_missing, "chla")) return;
  condition.trophic_index = score->value;
  condition.trophic_state =
      index_classes(Index::tli)[static_cast<std::size_t>(index_grade(Index::tli, score->value) - 1)];
}

}  // namespace

Condition condition_of(std::span<const SketchedMap> maps, const Grid& cells, const Standard& standard) {
  Condition condition;
  if (maps.empty()) return condition;
  Graded graded;
  GradeSpan span;
  std::vector<Reading> means;
  for (const Limit& limit : standard.limits) {
    const SketchedMap* map = map_of(maps, limit.quantity);
    const std::optional<Level> level = map ? level_of(*map->sketch, {}, cells) : std::nullopt;
    means.push_back(level ? Reading{Reading::Kind::value, level->mean} : Reading());
    if (!level && limit.use == Limit::Use::always) condition.missing.push_back(limit.quantity.name);
    if (!level) continue;
    graded.emplace_back(&limit, map->sketch);
    span.add(limit, level->mean, level->lower, level->upper);
  }
  condition.grade = span.grade;
  condition.best = span.best;
  condition.worst = span.worst;
  if (span.grade > 0) condition.limiting = standard.limits[grade_of(standard, means).limiting].quantity.name;
  add_areas(graded, *maps.front().sketch, cells, standard.objective, condition);
  add_trophic_state(maps, cells, condition);
  return condition;
}

std::optional<double> objective_limit(const Target& target, const Standard& standard) {
  for (const Limit& limit : standard.limits) {
    const bool is_minimum = worsens_downwards(target);
    if (is_of(target, limit.quantity) && limit.min.empty() != is_minimum && limit.max.empty() == is_minimum)
      return (is_minimum ? limit.min : limit.max)[standard.objective - 1];
  }
  return std::nullopt;
}

}  // namespace limno
