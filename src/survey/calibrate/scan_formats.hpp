#pragma once

#include "calibrate/scans.hpp"
#include "calibrate/spectrum_text.hpp"

// The readers among which parse_scans chooses.

namespace limno {

bool is_asd_binary(std::string_view bytes);
Scan read_asd_binary(std::string_view bytes, const std::string& source);
/// A scan in each column, as ASD's ViewSpec exports them. The header is optional.
std::vector<Scan> read_asd_text(const SpectrumText& text);

/// Spectral Evolution's and SVC's files hold a reference and a target. The scan is the target.
bool is_sed(const SpectrumText& text);
Scan read_sed(const SpectrumText& text);
bool is_sig(const SpectrumText& text);
Scan read_sig(const SpectrumText& text);

[[noreturn]] void refuse_ratio(const std::string& source);
[[noreturn]] void refuse_irradiance(const std::string& source);

}  // namespace limno
