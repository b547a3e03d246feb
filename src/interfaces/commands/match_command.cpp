#include "commands/definitions.hpp"
#include "commands/model_summary.hpp"
#include "commands/steps.hpp"
#include "commands/text_layout.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "matchup/match.hpp"
#include "raster/image_options.hpp"
#include "spectra/bands.hpp"
#include "table/table_options.hpp"

namespace limno {
namespace {

constexpr Option images =
    input("images", "IMAGE", "A reflectance image, or a folder of them, for each flight").repeated();

std::string summary_text(const MatchResult& result) {
  Cells rows;
  std::string levelled;
  for (const MatchedFlight& flight : result.flights) {
    rows.push_back({flight.name, flight.date.transform(iso).value_or("no date"), counted(flight.samples, "sample"),
                    list_bands(flight.wavelengths_nm)});
    if (!flight.factors.bands.empty())
      levelled += line(fmt::format("Levelled {} to the other flights: {}", flight.name, flight.factors.in_words()));
  }
  return line(fmt::format("Matched {} of {}, with positions in {}", result.places.size(),
                          counted(result.places.size() + result.left_out.size(), "sample"), result.crs)) +
         aligned(rows) + levelled + left_out_lines(result.left_out);
}

JsonOut summary_json(const MatchResult& result) {
  const auto flight_entry = [](const MatchedFlight& flight) -> JsonOut {
    return {{"name", flight.name},
            {"date", or_null(flight.date.transform(iso))},
            {"samples", flight.samples},
            {"wavelengths_nm", flight.wavelengths_nm},
            {"calibration", calibration_entry(flight.factors)}};
  };
  return {{"matched", result.places.size()},
          {"crs", result.crs},
          {"flights", list_of(result.flights, flight_entry)},
          {"left_out", left_out_entries(result.left_out)}};
}

MatchOptions options_from(const Arguments& arguments) {
  const std::vector<Path> paths = arguments.paths(images);
  const std::vector<std::string> names = arguments.texts(option::flight);
  const std::vector<std::string> dates = arguments.texts(option::date);
  for (const Option& each : {option::flight, option::date}) {
    if (arguments.has(each) && arguments.texts(each).size() != paths.size())
      fail_usage("give {} once for each image, in order, or not at all", each);
  }
  if (paths.empty()) fail_usage("give at least one image");
  MatchOptions options = match_options_from(arguments);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    Flight flight{
        .image = paths[i], .image_options = image_options_from(arguments), .water = arguments.path(option::water)};
    if (!names.empty()) flight.name = names[i];
    if (!dates.empty()) flight.date = find_date(dates[i]);
    options.flights.push_back(std::move(flight));
  }
  return options;
}

Summary run(const Arguments& arguments, const Job& job) {
  return write_output(arguments, input_files(options_from(arguments)), [&](std::string& content) {
    const TableResult matched = match_step(arguments.path(option::samples), arguments, job);
    content = to_csv(matched.table);
    return matched.summary;
  });
}

}  // namespace

TableResult match_step(const TableSource& samples, const Arguments& arguments, const Job& job) {
  const MatchOptions options = options_from(arguments);
  MatchResult result = match_sheet(read_table(samples, options.table), options, job);
  result.left_out = spelled(std::move(result.left_out), job);
  return {.summary = summary_of(summary_text(result), summary_json(result)), .table = std::move(result.matchups)};
}

Command match_command() {
  Command command{.name = "match",
                  .purpose = "Pair lab samples with the spectra at their positions",
                  .inputs = {images},
                  .options = {option::samples.required(), output_option("TABLE", "The matchup table to write"),
                              option::flight.described("NAME", "The flight's name, once for each image").repeated(),
                              option::date.described("DAY", "The flight's date, once for each image").repeated(),
                              option::max_days, option::radius, option::crs},
                  .run = run};
  return command.take(scene_options()).take(sheet_options);
}

}  // namespace limno
