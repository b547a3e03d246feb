#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cmath>
#include <cstring>
#include <functional>

#include "calibrate/scan_formats.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

// ASD's binary files, and the text that ViewSpec exports from them. Both have the same header, in bytes or in words.

namespace limno {
namespace {

/// The header says how a scan was shown, and not what was stored or exported, so the values must tell. Radiance in
/// W/m²/sr/nm stays under 1, and the sky over a grey panel under 10, while counts reach thousands.
constexpr double least_peak_count = 50;
/// Beyond this, water vapour can make a ratio of any size.
constexpr double longest_steady_nm = 900;
/// An instrument that ends below this has only the VNIR detector.
constexpr double longest_vnir_nm = 1100;
/// No instrument's first splice is below this.
constexpr double shortest_splice_nm = 950;

struct AsdHeader {
  bool is_counts = false;
  double instrument = 0;
  bool has_dark_current = false;
  double integration_ms = 0;
  /// Of SWIR1 and SWIR2, or 0 if unknown.
  std::array<double, 2> gains{};
  /// The last wavelengths of the VNIR and SWIR1 detectors, or 0 if unknown.
  std::array<double, 2> splices_nm{};
  /// For VNIR, SWIR1 and SWIR2.
  std::array<bool, 3> is_saturated{};
};

bool holds_counts(const Scan& scan) {
  for (std::size_t i = 0; i < scan.values.size() && scan.wavelengths_nm[i] <= longest_steady_nm; ++i) {
    if (scan.values[i] > least_peak_count) return true;
  }
  return false;
}

/// 0 for VNIR, 1 for SWIR1 and 2 for SWIR2.
std::optional<std::size_t> detector_at(double nm, const AsdHeader& header, const Scan& scan) {
  if (nm <= shortest_splice_nm || scan.wavelengths_nm.back() <= longest_vnir_nm) return 0;
  if (!(header.splices_nm[0] > 0 && header.splices_nm[1] > header.splices_nm[0])) return std::nullopt;
  return std::ranges::count_if(header.splices_nm, [&](double splice_nm) { return nm > splice_nm; });
}

/// What puts each detector's counts on one scale for all scans. A SWIR detector's counts fall as its gain setting
/// rises.
std::array<double, 3> count_factors(const AsdHeader& header) {
  constexpr double unit_gain = 2048;
  constexpr double shortest_integration_ms = 8.5;
  double integration_ms = header.integration_ms;
  // The header holds a whole number.
  if (std::abs(integration_ms - shortest_integration_ms) < 1) integration_ms = shortest_integration_ms;
  return {1 / integration_ms, header.gains[0] / unit_gain, header.gains[1] / unit_gain};
}

Scan normalised(Scan scan, const AsdHeader& header) {
  if (header.is_saturated[0])
    fail_at(Code::bad_calibration, scan.source, "its VNIR detector was saturated. Leave this scan out");
  if (header.has_dark_current)
    fail_at(Code::bad_calibration, scan.source, "its dark current was not subtracted. Leave this scan out");
  std::array factors{1.0, 1.0, 1.0};
  scan.unit = "radiance";
  if (header.is_counts) {
    if (!(header.integration_ms > 0))
      fail_at(Code::bad_calibration, scan.source, "it holds raw counts, but no integration time. Export radiance");
    factors = count_factors(header);
    scan.unit = fmt::format("counts of instrument {}", header.instrument);
  }
  if (!header.is_counts && !std::ranges::contains(header.is_saturated, true)) return scan;
  for (std::size_t i = 0; i < scan.values.size(); ++i) {
    const auto detector = detector_at(scan.wavelengths_nm[i], header, scan);
    if (detector && factors.at(*detector) > 0 && !header.is_saturated.at(*detector)) {
      scan.values[i] *= factors.at(*detector);
    } else {
      scan.values[i] = NAN;
    }
  }
  return scan;
}

/// Positions in the binary header.
namespace at {
constexpr std::size_t day = 166;
constexpr std::size_t month = 168;
constexpr std::size_t year = 170;
constexpr std::size_t dark_corrected = 181;
constexpr std::size_t data_type = 186;
constexpr std::size_t first_wavelength = 191;
constexpr std::size_t wavelength_step = 195;
constexpr std::size_t data_format = 199;
constexpr std::size_t channels = 204;
constexpr std::size_t integration_time = 390;
constexpr std::size_t instrument_number = 400;
constexpr std::size_t saturation_flags = 422;
constexpr std::size_t swir_gains = 436;
constexpr std::size_t splices = 444;
constexpr std::size_t spectrum = 484;
}  // namespace at

struct AsdBytes {
  std::string_view bytes;
  std::string source;

  /// The `index`th number of its type from `offset`.
  template <typename Number>
  [[nodiscard]] Number read(std::size_t offset, std::size_t index = 0) const {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t start = offset + index * sizeof(Number);
    if (start + sizeof(Number) > bytes.size()) fail_at(Code::damaged_file, source, "it is cut short. Copy it again");
    Number number{};
    std::memcpy(&number, bytes.data() + start, sizeof(Number));
    return number;
  }
};

Scan binary_spectrum(const AsdBytes& file) {
  constexpr int as_floats = 0;
  constexpr int as_doubles = 2;
  const int format = file.read<std::uint8_t>(at::data_format);
  const std::size_t channels = file.read<std::uint16_t>(at::channels);
  const double first_nm = file.read<float>(at::first_wavelength);
  const double step_nm = file.read<float>(at::wavelength_step);
  const bool is_optical = first_nm >= 200 && first_nm <= 2500 && step_nm >= 0.1 && step_nm <= 100;
  if ((format != as_floats && format != as_doubles) || channels < 2 || !is_optical)
    fail_at(Code::damaged_file, file.source, "its header describes no spectrum that limno reads. Export it as text");
  // The date is C's struct tm.
  Scan scan{.source = file.source,
            .date = make_date(1900 + file.read<std::int16_t>(at::year), 1 + file.read<std::int16_t>(at::month),
                              file.read<std::int16_t>(at::day))};
  for (std::size_t i = 0; i < channels; ++i) {
    scan.wavelengths_nm.push_back(first_nm + static_cast<double>(i) * step_nm);
    scan.values.push_back(format == as_floats ? file.read<float>(at::spectrum, i) : file.read<double>(at::spectrum, i));
    if (!std::isfinite(scan.values.back()))
      fail_at(Code::damaged_file, file.source, "its value at {} nm is not a number. Copy it again",
              scan.wavelengths_nm.back());
  }
  return scan;
}

/// The number after `start` in the header, or 0. An export of several files has each one's header.
double setting(const SpectrumText& text, std::string_view start) {
  const std::vector<std::string> values = text.fields(start);
  if (values.empty()) return 0;
  if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end())
    fail_at(Code::bad_calibration, text.source, "its scans differ in their line \"{}\". Export each to its own file",
            start);
  std::string number = values.front().substr(0, values.front().find_first_of(" /"));
  std::ranges::replace(number, ',', '.');
  return parse_double(number).value_or(0);
}

AsdHeader text_header(const SpectrumText& text, bool is_counts) {
  const auto says = [&](std::string_view start) { return !text.fields(start).empty(); };
  if (says("spectrum file is reflectance") || says("data is compared to a white reference")) refuse_ratio(text.source);
  if (says("spectrum file is irradiance")) refuse_irradiance(text.source);
  AsdHeader header{.has_dark_current = says("vnir dark signal not subtracted")};
  if (!is_counts || !says("spectrum file is raw")) return header;
  header.is_counts = true;
  header.instrument = setting(text, "the instrument number was");
  header.integration_ms = std::max(setting(text, "integration time"), setting(text, "vnir integration time"));
  header.gains = {setting(text, "swir1 gain was"), setting(text, "swir2 gain was")};
  header.splices_nm = {setting(text, "join between vnir and swir1 was"),
                       setting(text, "join between swir1 and swir2 was")};
  return header;
}

}  // namespace

bool is_asd_binary(std::string_view bytes) {
  const bool has_version = bytes.size() > 2 && bytes.starts_with("as") && bytes[2] >= '1' && bytes[2] <= '9';
  const bool has_mark = has_version || bytes.starts_with("ASD") || bytes.starts_with("asd");
  // Text may begin with the maker's name too.
  return has_mark && bytes.substr(0, at::spectrum).contains('\0');
}

Scan read_asd_binary(std::string_view bytes, const std::string& source) {
  constexpr int raw_type = 0;
  constexpr int radiance_type = 2;
  constexpr int irradiance_type = 4;
  const AsdBytes file{bytes, source};
  Scan scan = binary_spectrum(file);
  const int type = file.read<std::uint8_t>(at::data_type);
  if (type == irradiance_type) refuse_irradiance(source);
  // Newer files store counts, and their reference apart, whatever the type.
  const bool is_counts = holds_counts(scan);
  if (!is_counts && type != raw_type && type != radiance_type) refuse_ratio(source);
  const std::bitset<3> saturated(file.read<std::uint8_t>(at::saturation_flags));
  const auto whole = [&](std::size_t offset, std::size_t index) -> double {
    return file.read<std::uint16_t>(offset, index);
  };
  const AsdHeader header{.is_counts = is_counts,
                         .instrument = whole(at::instrument_number, 0),
                         .has_dark_current = file.read<std::uint8_t>(at::dark_corrected) == 0,
                         .integration_ms = static_cast<double>(file.read<std::uint32_t>(at::integration_time)),
                         .gains = {whole(at::swir_gains, 0), whole(at::swir_gains, 1)},
                         .splices_nm = {file.read<float>(at::splices, 0), file.read<float>(at::splices, 1)},
                         .is_saturated = {saturated[0], saturated[1], saturated[2]}};
  return normalised(std::move(scan), header);
}

std::vector<Scan> read_asd_text(const SpectrumText& text) {
  text.require_ascending();
  Scan scan{.source = text.source, .wavelengths_nm = text.columns[0], .values = text.columns[1]};
  // The software writes month first in any locale.
  if (const auto parts = split(text.field("spectrum saved").substr(0, 10), '/'); parts.size() == 3)
    scan.date = find_date(fmt::format("{}-{}-{}", parts[2], parts[0], parts[1]));
  const AsdHeader header = text_header(text, holds_counts(scan));
  std::vector<Scan> scans;
  for (std::size_t column = 1; column < text.columns.size(); ++column) {
    scan.values = text.columns[column];
    scans.push_back(normalised(scan, header));
  }
  return scans;
}

}  // namespace limno
