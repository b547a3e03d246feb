#pragma once

#include "calibrate/curve.hpp"
#include "calibrate/station.hpp"
#include "core/date.hpp"
#include "core/job.hpp"

namespace limno {

/// The share of the sky's radiance that the surface reflects: Mobley's (1999) 0.028 where the wind is unknown, and
/// otherwise 0.022 in calm, 0.025 at 5 m/s and 0.027 at 10. Fails on a stronger wind, which raises whitecaps.
double sky_factor_for(std::optional<double> wind_m_s);

/// One number from 0 to 1, or a file of wavelengths and reflectances.
Curve read_panel_reflectance(const std::string& given);

struct FieldSpectrum {
  std::string id;
  std::optional<Date> date;
  std::vector<double> wavelengths_nm;
  /// In 1/sr; NaN where the panel's reflectance is unknown, it gave no signal, or a scan has no value.
  std::vector<double> rrs;
};

/// Rrs = (water - sky factor × sky) × the panel's reflectance / (π × panel), each the mean of its scans.
FieldSpectrum above_water_rrs(const Station& station, const Curve& panel_reflectance, double sky_factor,
                              const Job& job);

}  // namespace limno
