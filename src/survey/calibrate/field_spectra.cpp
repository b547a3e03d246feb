#include "calibrate/field_spectra.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "calibrate/scans.hpp"
#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "options/imagery.hpp"
#include "spectra/bands.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

/// Waves and thin cloud move repeated scans by less than this share.
constexpr double usual_scan_difference = 0.25;
/// Scans that are this many times apart are of different things, and their mean is of neither.
constexpr double most_scan_ratio = 3;

std::vector<Scan> scans_in(const std::vector<Path>& files, const Station& station, std::string_view role) {
  std::vector<Scan> scans;
  for (const Path& file : files) scans.append_range(read_scans(file));
  if (scans.empty()) fail_at(Code::bad_calibration, station.id, "there is no scan of the {}. Add at least one", role);
  return scans;
}

void require_alike(const Scan& scan, const Scan& like) {
  if (scan.wavelengths_nm != like.wavelengths_nm)
    fail_at(Code::bad_calibration, scan.source, "its wavelengths are not those of {}. Export all the scans alike",
            like.source);
  if (scan.unit != like.unit)
    fail_at(Code::bad_calibration, scan.source, "it holds {}, but {} holds {}. Export all the scans as radiance",
            scan.unit, like.source, like.unit);
}

void check_repeats(const std::vector<Scan>& scans, const Job& job) {
  if (scans.size() < 2) return;
  const std::size_t green = nearest_band(scans.front().wavelengths_nm, 560, {}).value_or(0);
  const auto in_green = [&](const Scan& scan) { return scan.values[green]; };
  const auto [darkest, brightest] = std::ranges::minmax_element(scans, {}, in_green);
  if (in_green(*brightest) > most_scan_ratio * in_green(*darkest)) {
    if (brightest->source == darkest->source)
      fail_at(Code::bad_calibration, darkest->source,
              "one of its columns is over {} times as bright as another, so they are not scans of one thing. Export "
              "only the scans, without a reference or a reflectance",
              most_scan_ratio);
    fail_at(Code::bad_calibration, brightest->source,
            "it is over {} times as bright as {}, so they are not scans of one thing. Leave out the wrong one",
            most_scan_ratio, darkest->source);
  }
  std::vector<double> greens;
  std::ranges::transform(scans, std::back_inserter(greens), in_green);
  const double median = quantile(greens, 0.5);
  for (const Scan& scan : scans) {
    const double ratio = in_green(scan) / median;
    if (std::abs(ratio - 1) > usual_scan_difference)
      job.warn(message(
          Code::bad_calibration,
          "{} is {} times as bright as the other scans of its kind, as from glint or a cloud. Leave it out if so",
          scan.source, rounded(ratio, 2)));
  }
}

std::vector<double> mean_of(const std::vector<Scan>& scans, const Scan& like, const Job& job) {
  std::vector<double> means(like.values.size());
  for (const Scan& scan : scans) {
    require_alike(scan, like);
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += scan.values[i] / static_cast<double>(scans.size());
  }
  check_repeats(scans, job);
  return means;
}

void require_one_role_each(const Station& station) {
  std::map<Path, const std::vector<Path>*> roles;
  for (const auto* files : {&station.water, &station.sky, &station.panel}) {
    for (const Path& file : *files) {
      if (roles.emplace(std::filesystem::weakly_canonical(file), files).first->second != files)
        fail_at(Code::bad_calibration, station.id, "{} is given as two of water, sky and panel. Give each scan once",
                file.string());
    }
  }
}

}  // namespace

double sky_factor_for(std::optional<double> wind_m_s) {
  if (!wind_m_s) return option::sky_factor.usual();
  const auto factor = interpolate(std::array{0.0, 5.0, 10.0}, std::array{0.022, 0.025, 0.027}, *wind_m_s);
  if (!factor)
    fail(Code::bad_calibration, "the sky factor is known for winds of 0 to 10 m/s, and not {}. Give your own with {}",
         *wind_m_s, option::sky_factor);
  return *factor;
}

Curve read_panel_reflectance(const std::string& given) {
  const bool is_percent = given.ends_with('%');
  const auto grey =
      parse_double(trim(given.substr(0, given.size() - (is_percent ? 1 : 0)))).transform([&](double level) {
        return is_percent ? level / 100 : level;
      });
  Curve curve =
      grey ? Curve{.source = "the panel's reflectance", .wavelengths_nm = {200, 20'000}, .values = {*grey, *grey}}
           : read_curve(given, "reflectance refl 反射率");
  if (std::ranges::min(curve.values) <= 0 || std::ranges::max(curve.values) > 1.1)
    fail_at(Code::bad_calibration, curve.source,
            "a panel's reflectance is above 0 and at most 1, such as 0.99. Divide percent by 100");
  return curve;
}

FieldSpectrum above_water_rrs(const Station& station, const Curve& panel_reflectance, double sky_factor,
                              const Job& job) {
  require_one_role_each(station);
  const std::vector<Scan> of_water = scans_in(station.water, station, "water");
  const Scan& first = of_water.front();
  const std::vector<double> water = mean_of(of_water, first, job);
  const std::vector<double> sky = mean_of(scans_in(station.sky, station, "sky"), first, job);
  const std::vector<double> panel = mean_of(scans_in(station.panel, station, "panel"), first, job);
  if (!first.ambiguous_date.empty())
    job.warn(message_at(Code::ambiguous_date, first.source,
                        "its date {} can be read in more than one way, so the station has none. Add it to the table",
                        first.ambiguous_date));
  FieldSpectrum spectrum{.id = station.id, .date = first.date, .wavelengths_nm = first.wavelengths_nm};
  for (std::size_t i = 0; i < water.size(); ++i) {
    const double grey =
        interpolate(panel_reflectance.wavelengths_nm, panel_reflectance.values, first.wavelengths_nm[i]).value_or(NAN);
    spectrum.rrs.push_back(panel[i] > 0 ? (water[i] - sky_factor * sky[i]) * grey / (std::numbers::pi * panel[i])
                                        : NAN);
  }
  const double green = spectrum.rrs[nearest_band(first.wavelengths_nm, 560, {}).value_or(0)];
  if (green <= 0 || green > 0.12) {
    fail_at(Code::bad_calibration, station.id,
            "its Rrs in the green is {}, which no water has. Check which scans are of water, sky and panel, and the "
            "panel's reflectance",
            rounded(green));
  }
  // Water returns a few percent of the light, and in the violet the sky is far brighter, however clear.
  const auto violet = nearest_band(first.wavelengths_nm, 420, {400, 460});
  if (violet && water[*violet] >= sky[*violet])
    fail_at(
        Code::bad_calibration, station.id,
        "at {} nm the water is brighter than the sky, which it never is. Check which scans are of water, sky and panel",
        band_name(first.wavelengths_nm[*violet]));
  if (const auto nir = nearest_band(first.wavelengths_nm, 880, {850, 900}); nir && spectrum.rrs[*nir] > green)
    job.warn(message_at(Code::bad_calibration, station.id,
                        "its Rrs is higher in the near-infrared than in the green. Unless that is scum, the scans of "
                        "water and panel are swapped"));
  return spectrum;
}

}  // namespace limno
