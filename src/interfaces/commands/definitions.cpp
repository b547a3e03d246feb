#include "commands/definitions.hpp"

#include "commands/text_layout.hpp"
#include "core/text.hpp"
#include "raster/image_options.hpp"
#include "spectra/preprocessing.hpp"
#include "table/table_options.hpp"

namespace limno {

Summary summarise(const WrittenFile& result) {
  const std::string rows = result.rows ? ": " + counted(*result.rows, "reading") : "";
  return summary_of(line("Wrote " + result.file.string() + rows),
                    {{"file", result.file.string()}, {"rows", or_null(result.rows)}});
}

std::vector<LeftOut> spelled(std::vector<LeftOut> samples, const Job& job) {
  for (LeftOut& sample : samples) sample.reason = sample.reason.spelled(job.wording);
  return samples;
}

JsonOut left_out_entries(const std::vector<LeftOut>& samples) {
  return list_of(samples, [](const LeftOut& sample) -> JsonOut {
    return {{"id", sample.id}, {"line", sample.line}, {"reason", sample.reason.worded()}};
  });
}

std::vector<Option> spectra_table_options() {
  std::vector<Option> options{option::spectra, option::crs};
  options.append_range(sheet_options);
  for (const Option& of_bands : {option::scale, option::offset, option::rrs})
    options.push_back(of_bands.in_group(option::spectra.group));
  return options;
}

BandScaling band_scaling_from(const Arguments& arguments) {
  return {.scale = arguments.number(option::scale).value_or(1),
          .offset = arguments.number(option::offset).value_or(0),
          .is_given = arguments.has(option::scale)};
}

std::vector<Option> scene_options() {
  std::vector<Option> options(band_options.begin(), band_options.end());
  options.insert(options.end(), {option::water, option::exclude});
  options.append_range(preprocessing_options);
  return options;
}

Summary write_output(const Arguments& arguments, std::vector<Path> inputs,
                     const std::function<Summary(std::string& content)>& work) {
  const Path output = arguments.path(option::output);
  Staging staging(output.parent_path(), std::move(inputs));
  const Path staged = staging.add(output.filename());
  std::string content;
  Summary summary = work(content);
  write_file(staged, content);
  staging.commit();
  return summary;
}

}  // namespace limno
