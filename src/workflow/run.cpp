#include "workflow/run.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/progress_parts.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "model/model_file.hpp"
#include "validate/train.hpp"
#include "workflow/map.hpp"
#include "workflow/preview.hpp"

namespace limno {
namespace {

constexpr const char* report_name = "report.html";

/// A user's name for something, as one safe part of a file name.
std::string slug(const std::string& name) {
  std::string words = join(words_of(name), "-");
  std::erase(words, '%');
  return words.empty() ? "unnamed" : words;
}

Path map_name(const std::string& flight, const Target& target) {
  return Path("maps") / fmt::format("{}_{}.tif", slug(flight), slug(target.name));
}

std::vector<SampleMark> marks_on(std::size_t flight, const MatchResult& matched, const FitResult& fitted,
                                 const MapPreview& preview) {
  std::vector<SampleMark> marks;
  for (std::size_t i = 0; i < fitted.records.size(); ++i) {
    const MatchedPlace& place = matched.places[fitted.records[i]];
    const HeldOutSample& sample = fitted.model.general.validation.samples[i];
    if (place.flight != flight) continue;
    marks.push_back({.id = sample.id,
                     .position = to_preview(place.pixel, matched.flights[flight].grid, preview),
                     .observed = sample.observed});
  }
  return marks;
}

ReportMap describe_map(const MapResult& map, const MatchResult& matched, std::size_t flight, const FitResult& fitted,
                       const Staging& staging) {
  const MatchedFlight& known = matched.flights[flight];
  MapPreview preview = read_preview(MapFiles(staging.scratch(map.files.estimate)), known.grid);
  std::vector<SampleMark> marks = marks_on(flight, matched, fitted, preview);
  return {.flight = known.name,
          .date = known.date.transform(iso).value_or(""),
          .file = map.files.estimate.string(),
          .preview = std::move(preview),
          .samples = std::move(marks),
          .anchored = map.anchored,
          .tested = map.tested,
          .verdict = map.verdict,
          .mapped_ha = map.hectares(map.mapped),
          .withheld_ha = map.hectares(map.withheld),
          .looks_higher_ha = map.hectares(map.count(flag::looks_higher)),
          .looks_lower_ha = map.hectares(map.count(flag::looks_lower)),
          .likely_above_ha = map.hectares(map.likely_above),
          .very_likely_above_ha = map.hectares(map.very_likely_above),
          .mean = map.mean};
}

ReportTarget map_target(const Project& project, const MatchResult& matched, FitResult fitted,
                        std::optional<double> limit, Staging& staging, const Observer& observer) {
  const Model& model = fitted.model;
  ReportTarget target{.model_file = fmt::format("models/{}.json", slug(model.target.name)), .limit = limit};
  write_file(staging.add(target.model_file), to_json(model));

  const std::size_t flights = matched.flights.size();
  ProgressParts parts(observer.begin("Mapping " + model.target.name), flights);
  for (std::size_t f = 0; f < flights; ++f) {
    const Flight& flight = project.match.flights[f];
    const std::string& name = matched.flights[f].name;
    const MapOptions options{.image = flight.image,
                             .image_options = flight.image_options,
                             .water = flight.water,
                             .flight = name,
                             .flight_is_certain = true,
                             .limit = limit,
                             .extrapolate = project.extrapolate,
                             .force = project.force};
    const Observer part{.warn = observer.warn, .begin = [&](const std::string& /*task*/) { return parts.part(f); }};
    const auto map = map_image(model, options, staging, map_name(name, model.target), part);
    parts.part(f)(1);
    if (!map) {
      observer.warn(fmt::format("no map of {} for {}: {}", model.target.name, name, map.error()));
      target.unmapped.push_back({.flight = name, .reason = map.error()});
      continue;
    }
    // One legend for all the flights, so that they can be compared by eye.
    if (target.maps.empty()) target.scale = map->scale;
    target.scale.low = std::min(target.scale.low, map->scale.low);
    target.scale.high = std::max(target.scale.high, map->scale.high);
    target.maps.push_back(describe_map(*map, matched, f, fitted, staging));
  }
  for (const ReportMap& map : target.maps)
    write_file(staging.scratch(MapFiles(map.file).style), qgis_style(target.scale));
  target.model = std::move(fitted.model);
  return target;
}

/// For each target. A limit may go by any name of its parameter.
std::vector<std::optional<double>> limits_of(const Project& project, const Columns& columns) {
  std::vector<std::optional<double>> limits(project.targets.size());
  for (const auto& [name, limit] : project.limits) {
    const auto column = columns.find(name);
    const auto target =
        std::ranges::find(project.targets, column, [&](const std::string& one) { return columns.find(one); });
    if (!column || target == project.targets.end())
      fail("limits has \"{}\", which is not among the targets ({}). Correct it, or take it out", name,
           join(project.targets));
    limits[static_cast<std::size_t>(target - project.targets.begin())] = limit;
  }
  return limits;
}

Report describe_survey(const Project& project, const MatchResult& matched) {
  Report report{.title = project.title,
                .simulated = project.simulated,
                .extrapolated = project.extrapolate,
                .samples_file = project.match.samples.filename().string(),
                .sample_count = matched.places.size() + matched.left_out.size(),
                .matched_count = matched.places.size()};
  for (std::size_t f = 0; f < matched.flights.size(); ++f) {
    const MatchedFlight& flight = matched.flights[f];
    report.flights.push_back({.name = flight.name,
                              .date = flight.date.transform(iso).value_or(""),
                              .image = (project.match.flights[f].image / "").parent_path().filename().string(),
                              .bands = list_bands(flight.wavelengths_nm),
                              .pixel_m = flight.grid.pixel.width_m,
                              .samples = flight.samples});
  }
  return report;
}

void note_left_out(Report& report, const std::vector<LeftOut>& samples, const std::string& from) {
  for (const LeftOut& sample : samples)
    report.left_out.push_back({.id = sample.id, .place = sample.place, .from = from, .reason = sample.reason});
}

Report run_staged(const Project& project, Staging& staging, const Observer& outer) {
  const Path report_path = staging.add(report_name);
  std::vector<std::string> warnings;
  const Observer observer{.warn =
                              [&](const std::string& warning) {
                                warnings.push_back(warning);
                                outer.warn(warning);
                              },
                          .begin = outer.begin};

  const MatchResult matched = match_samples(project.match, observer);
  if (matched.places.size() < min_samples && !matched.left_out.empty()) {
    const LeftOut typical = typical_of(matched.left_out);
    fail("{}: too few samples: {} matched, {} left out, and at least {} are needed. For example {}: {}",
         matched.matchups.source, matched.places.size(), matched.left_out.size(), min_samples, typical.label(),
         typical.reason);
  }
  write_file(staging.add("matchups.csv"), to_csv(matched.matchups));
  Report report = describe_survey(project, matched);
  note_left_out(report, matched.left_out, "every target");

  // Every fit comes before the first map, so that a bad target stops the run in seconds.
  const Columns columns(matched.matchups);
  const std::vector<std::optional<double>> limits = limits_of(project, columns);
  std::vector<FitResult> fits;
  for (const std::string& target : project.targets) {
    FitOptions options = project.fit;
    options.target = target;
    fits.push_back(fit_table(matched.matchups, columns, options, observer));
    const Model& model = fits.back().model;
    note_left_out(report, fits.back().left_out, model.target.name);
    if (const std::string outliers = explain_outliers(model); !outliers.empty())
      outer.warn(model.target.name + ": " + outliers);
  }
  for (std::size_t t = 0; t < fits.size(); ++t)
    report.targets.push_back(map_target(project, matched, std::move(fits[t]), limits[t], staging, observer));

  for (const Path& other : staging.others_in("maps")) {
    if (other.filename().string().ends_with("_flags.tif"))
      observer.warn(fmt::format("{} and the files named like it are from an earlier run, and are not in this report",
                                other.string()));
  }
  report.warnings = std::move(warnings);
  write_file(report_path, to_html(report));
  staging.commit();
  return report;
}

}  // namespace

RunResult run_project(const Path& project_path, const RunOptions& options, const Path& folder,
                      const Observer& observer) {
  Project project = load_project(project_path);
  project.fit.seed = options.seed.value_or(project.fit.seed);
  project.extrapolate = project.extrapolate || options.extrapolate;
  project.force = project.force || options.force;
  std::vector<Path> inputs = input_files(project.match);
  inputs.push_back(project_path);
  Staging staging(folder, inputs);
  auto report = attempt([&] { return run_staged(project, staging, observer); });
  if (!report) fail("{}{}", report.error(), project_key_hint(report.error()));
  return {.report_path = folder / report_name, .report = std::move(*report)};
}

RunResult run_demo(const SurveyOptions& options, const Path& folder, const Observer& observer) {
  // The demo's project file invites editing, and its folder may by now hold real work.
  const Path earlier = folder / "survey" / "project.toml";
  if (std::filesystem::exists(earlier) && read_file(earlier, 1) != survey_project_file()) {
    fail("{} is not the demo's own project file, and would be overwritten. Choose another folder with -o",
         earlier.string());
  }
  Staging staging(folder);
  const Project project = load_project(write_survey(staging, "survey", options, observer.begin("Simulating a survey")));
  return {.report_path = folder / report_name, .report = run_staged(project, staging, observer)};
}

}  // namespace limno
