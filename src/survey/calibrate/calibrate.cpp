#include "calibrate/calibrate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

std::string rrs_cell(double rrs) {
  if (std::isnan(rrs)) return "";
  return fmt::format("{:.7g}", rrs);
}

Table rrs_table(const CalibratedScans& result) {
  const FieldSpectrum& first = result.spectra.front();
  Table table{.header = {"id", "date", "sky_factor"}};
  for (const double nm : first.wavelengths_nm) table.header.push_back("Rrs_" + band_name(nm));
  for (const FieldSpectrum& spectrum : result.spectra) {
    if (spectrum.wavelengths_nm != first.wavelengths_nm)
      fail(Code::mismatched_inputs, "{} and {} have different wavelengths. Calibrate each instrument's stations apart",
           first.id, spectrum.id);
    Record record{
        .cells = {spectrum.id, spectrum.date.transform(iso).value_or(""), fmt::format("{:g}", result.sky_factor)}};
    for (const double rrs : spectrum.rrs) record.cells.push_back(rrs_cell(rrs));
    table.records.push_back(std::move(record));
  }
  return table;
}

/// The listed stations, and then the one whose scans are named directly. Its id defaults to the output's name.
std::vector<Station> list_stations(const ScanOptions& options, const Path& output) {
  std::vector<Station> stations;
  for (const Path& list : options.lists) stations.push_back(read_station(list));
  Station named = options.named;
  const bool has_scans = !named.water.empty() || !named.sky.empty() || !named.panel.empty();
  if (stations.empty() || has_scans) {
    if (named.id.empty()) named.id = output.stem().string();
    stations.push_back(std::move(named));
  }
  return stations;
}

std::vector<Path> scan_files(const ScanOptions& options, const std::vector<Station>& stations) {
  std::vector<Path> inputs = options.lists;
  inputs.emplace_back(options.panel_reflectance);
  for (const Station& station : stations) {
    for (const auto* files : {&station.water, &station.sky, &station.panel}) inputs.append_range(*files);
  }
  return inputs;
}

double choose_sky_factor(const ScanOptions& options) {
  if (options.sky_factor) return *options.sky_factor;
  return sky_factor_for(options.wind_m_s);
}

}  // namespace

CalibratedImage calibrate_counts(const Path& image_path, const ImageOptions& image_options,
                                 const RadianceOptions& options, const Path& output, const Job& job) {
  Staging staging(output.parent_path(), {image_path, options.dark, options.gains});
  const Path staged = staging.add(output.filename());
  const Image image(image_path,
                    {.bands = image_options.bands, .scale = 1, .offset = 0, .camera = image_options.camera});
  std::ranges::for_each(image.warnings(), job.warn);
  const std::vector<BandInfo> bands = image.labelled_bands();
  const RowChange change = radiance_from_counts(image, image_options, options);
  CalibratedImage result{.file = output, .quantity = "radiance", .wavelengths_nm = wavelengths_of(bands)};
  result.saturated = write_calibrated(image, bands, change, result.quantity, staged, job.begin("Calibrating"));
  staging.commit();
  return result;
}

CalibratedImage calibrate_on_panels(const Path& image_path, const ImageOptions& image_options,
                                    const PanelOptions& options, const Path& output, const Job& job) {
  Staging staging(output.parent_path(), {image_path, options.panels});
  const Path staged = staging.add(output.filename());
  const Image image(image_path, image_options);
  std::ranges::for_each(image.warnings(), job.warn);
  std::vector<BandInfo> bands = image.labelled_bands();
  const std::vector<Panel> panels = read_panels(image, options.panels, options.table, options.radius_m);
  CalibratedImage result{.file = output, .quantity = "reflectance"};
  result.lines = with_context(options.panels.string(), [&] { return fit_lines(panels, wavelengths_of(bands), job); });
  std::erase_if(bands, [&](const BandInfo& band) {
    return !std::ranges::contains(result.lines, band.wavelength_nm, &BandLine::wavelength_nm);
  });
  result.wavelengths_nm = wavelengths_of(bands);
  const RowChange change = [&](std::size_t band, int /*column*/, std::span<float> values) {
    for (float& value : values)
      value = static_cast<float>(result.lines[band].slope * value + result.lines[band].intercept);
  };
  result.saturated = write_calibrated(image, bands, change, result.quantity, staged, job.begin("Calibrating"));
  staging.commit();
  return result;
}

CalibratedScans calibrate_scans(const ScanOptions& options, const Path& output, const Job& job) {
  const std::vector<Station> stations = list_stations(options, output);
  Staging staging(output.parent_path(), scan_files(options, stations));
  const Path staged = staging.add(output.filename());

  const Curve panel_reflectance = read_panel_reflectance(options.panel_reflectance);
  CalibratedScans result{.file = output, .sky_factor = choose_sky_factor(options)};
  for (const Station& station : stations)
    result.spectra.push_back(above_water_rrs(station, panel_reflectance, result.sky_factor, job));
  write_file(staged, to_csv(rrs_table(result)));
  staging.commit();
  return result;
}

}  // namespace limno
