#include "calibrate/scans.hpp"

#include "calibrate/scan_formats.hpp"
#include "core/error.hpp"

namespace limno {

void refuse_ratio(const std::string& source) {
  fail_at(Code::bad_calibration, source, "it was already divided by a white reference. Export radiance or raw counts");
}

void refuse_irradiance(const std::string& source) {
  fail_at(Code::bad_calibration, source,
          "it holds irradiance. Give scans of the radiance of the water, the sky and the panel");
}

std::vector<Scan> parse_scans(std::string bytes, const std::string& source) {
  if (is_asd_binary(bytes)) return {read_asd_binary(bytes, source)};
  const SpectrumText text = parse_spectrum_text(std::move(bytes), source);
  if (is_sig(text)) return {read_sig(text)};
  if (is_sed(text)) return {read_sed(text)};
  return read_asd_text(text);
}

std::vector<Scan> read_scans(const Path& path) { return parse_scans(read_file(path, max_scan_mb), path.string()); }

}  // namespace limno
