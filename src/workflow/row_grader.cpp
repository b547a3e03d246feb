#include "workflow/row_grader.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

void add_to_list(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ";").append(item); }

std::vector<Quantity> quantities_if(const std::optional<Standard>& standard) {
  return standard ? quantities_of(*standard) : std::vector<Quantity>();
}

}  // namespace

struct RowGrader::Findings {
  Grade grade;
  std::optional<double> index;
  std::string limiting;
  std::vector<const std::string*> missing;
  std::string flags;
  bool is_faulty = false;

  void note_faults(const Panel& panel) {
    for (std::size_t q = 0; q < panel.faults.size(); ++q) {
      if (panel.faults[q] == Fault::none) continue;
      is_faulty = true;
      const std::string flag =
          fmt::format("{} {}", panel.quantities[q].name, fault_names.at(static_cast<std::size_t>(panel.faults[q])));
      if (!flags.contains(flag)) add_to_list(flags, flag);
    }
  }
};

RowGrader::Panel::Panel(const Table& table, const Columns& columns, std::vector<Quantity> wanted)
    : quantities(std::move(wanted)),
      gauges(table, columns, quantities),
      readings(quantities.size()),
      faults(quantities.size()) {}

RowGrader::RowGrader(const Scheme& scheme, const LakeList& lakes, const Table& table, const Columns& columns,
                     const std::string& by)
    : scheme_(&scheme),
      lakes_(&lakes),
      table_(&table),
      site_column_(columns.find(Role::site)),
      group_column_(by.empty() ? site_column_ : columns.require(by, "group by")),
      classes_(scheme.classes()),
      index_classes_(scheme.index.transform(index_classes).value_or(std::vector<std::string>())),
      usual_(table, columns, quantities_if(scheme.standard)),
      on_lakes_(table, columns, quantities_if(scheme.for_lakes)),
      trophic_(
          table, columns,
          scheme.index && is_trophic(*scheme.index) ? trophic_quantities(*scheme.index) : std::vector<Quantity>()) {}

std::vector<std::string_view> RowGrader::added_columns(const Scheme& scheme) {
  std::vector<std::string_view> names{"grade", "qualifier", "index", "limiting_parameter", "missing", "class", "flags"};
  if (scheme.index) names.insert(names.end(), {"index_grade", "index_class"});
  if (scheme.for_lakes) names.emplace_back("standard");
  return names;
}

void RowGrader::require_plausible() const {
  for (const Panel* panel : {&usual_, &trophic_}) panel->gauges.require_plausible();
}

void RowGrader::check(GradedTable& result, const Observer& observer) const {
  for (std::size_t q = 0; q < usual_.quantities.size(); ++q)
    (usual_.gauges.column(q) ? result.used : result.absent).push_back(usual_.quantities[q].name);
  if (!lakes_->empty() && !site_column_)
    fail("{}: no column names the stations, which --lakes needs. Name one with --column \"HEADER=site\"",
         table_->source);
  for (const Panel* panel : {&usual_, &trophic_}) {
    std::ranges::for_each(panel->gauges.warnings(), observer.warn);
    std::vector<std::string> absent;
    for (std::size_t q = 0; q < panel->quantities.size(); ++q) {
      if (!panel->gauges.column(q)) absent.push_back(panel->quantities[q].name);
    }
    if (!absent.empty() && absent.size() == panel->quantities.size())
      fail("{}: it has none of {}. Name its columns with --column, as in --column \"Oxygen=do mg/L\"", table_->source,
           join_some(absent));
  }
}

const std::string* RowGrader::read(std::size_t record) {
  const std::string* lake =
      !lakes_->empty() && site_column_ ? lakes_->find(table_->records[record], *site_column_) : nullptr;
  Panel& panel = lake ? on_lakes_ : usual_;
  panel.gauges.read(record, panel.readings, panel.faults);
  return lake;
}

std::string RowGrader::site_of(std::size_t record) const {
  return group_column_ ? fold(table_->records[record].cells[*group_column_]) : "";
}

void RowGrader::add_to_sites(std::size_t record, std::map<std::string, Ccme>& sites) {
  const bool is_lake = read(record) != nullptr;
  if (const std::optional<Standard>& standard = is_lake ? scheme_->for_lakes : scheme_->standard)
    sites[site_of(record)].add(*standard, (is_lake ? on_lakes_ : usual_).readings);
}

void RowGrader::apply_standard(const Standard& standard, const Panel& panel, Findings& findings) const {
  findings.note_faults(panel);
  findings.grade = grade_of(standard, panel.readings);
  if (findings.grade.best > 0) findings.limiting = panel.quantities[findings.grade.limiting].name;
  for (std::size_t q = 0; q < panel.readings.size(); ++q) {
    if (!panel.readings[q].has_number() &&
        (standard.limits[q].use == Limit::Use::always || panel.faults[q] != Fault::none))
      findings.missing.push_back(&panel.quantities[q].name);
  }
  if (scheme_->index == Index::wai)
    findings.index = weighted_arithmetic(standard, panel.readings).transform([](Score score) { return score.value; });
}

void RowGrader::apply_trophic_index(std::size_t record, Findings& findings) {
  const Index index = scheme_->index.value_or(Index::tli);
  trophic_.gauges.read(record, trophic_.readings, trophic_.faults);
  findings.note_faults(trophic_);
  const std::optional<Score> score = trophic_score(index, trophic_.readings);
  for (std::size_t q = 0; q < trophic_.readings.size(); ++q) {
    if (trophic_.readings[q].has_number() && trophic_.readings[q].value > 0) continue;
    if (scheme_->standard) add_to_list(findings.flags, "index without " + trophic_.quantities[q].name);
    if (!scheme_->standard) findings.missing.push_back(&trophic_.quantities[q].name);
  }
  if (score) findings.index = score->value;
  if (!score || scheme_->standard) return;
  const int grade = index_grade(index, score->value);
  findings.grade = {
      .best = grade, .worst = grade, .qualifier = findings.missing.empty() ? Qualifier::none : Qualifier::partial};
  findings.limiting = trophic_.quantities[score->limiting].name;
}

std::vector<std::string> RowGrader::grade(std::size_t record, const std::map<std::string, Ccme>& sites,
                                          GradeCounts& counts) {
  Findings findings;
  const std::string* lake = read(record);
  const bool is_lake = lake != nullptr;
  const std::optional<Standard>& standard = is_lake ? scheme_->for_lakes : scheme_->standard;
  if (standard) apply_standard(*standard, is_lake ? on_lakes_ : usual_, findings);
  if (!trophic_.quantities.empty()) apply_trophic_index(record, findings);
  if (scheme_->index == Index::ccme)
    findings.index =
        sites.at(site_of(record)).result().transform([](const Ccme::Result& result) { return result.value; });

  const Grade& grade = findings.grade;
  ++counts.rows;
  ++counts.qualifiers.at(static_cast<std::size_t>(grade.qualifier));
  if (grade.reported() > 0) ++counts.grades[grade.reported()];
  if (grade.reported() > 1) ++counts.limiting[findings.limiting];
  counts.flagged += findings.is_faulty ? 1 : 0;
  counts.on_lakes += is_lake ? 1 : 0;
  if (is_lake) counts.lake_stations.insert(*lake);
  std::string missing;
  for (const std::string* name : findings.missing) {
    add_to_list(missing, *name);
    ++counts.missing[*name];
  }

  const auto name_of = [](const std::vector<std::string>& names, int number) {
    return number > 0 ? names[static_cast<std::size_t>(number - 1)] : "";
  };
  std::vector<std::string> cells{
      grade.reported() > 0 ? std::to_string(grade.reported()) : "",
      std::string(qualifier_names.at(static_cast<std::size_t>(grade.qualifier))),
      findings.index ? fmt::format("{:.3f}", *findings.index) : "",
      std::move(findings.limiting),
      std::move(missing),
      name_of(classes_, grade.best) + (grade.worst > grade.best ? " to " + name_of(classes_, grade.worst) : ""),
      std::move(findings.flags)};
  if (const auto index = scheme_->index) {
    const int band = findings.index ? index_grade(*index, *findings.index) : 0;
    // The two best bands stand for water that is fit to drink, which a mean can give to water that has no oxygen.
    const bool misleads =
        index == Index::wai && band > 0 && band <= 2 && standard && std::cmp_greater(grade.worst, standard->objective);
    const std::string_view doubt = grade.reported() > 0 ? "breaks a limit" : "may break a limit";
    cells.push_back(band > 0 ? std::to_string(band) : "");
    cells.push_back(misleads ? std::string(doubt) : name_of(index_classes_, band));
  }
  if (scheme_->for_lakes && standard) cells.push_back(standard->name);
  return cells;
}

}  // namespace limno
