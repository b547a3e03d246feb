#pragma once

namespace limno {

// The columns that `match` adds to a table, and `fit` reads back.

/// The columns in which a matchup table records how its spectra were prepared.
inline constexpr const char* radius_column = "footprint_radius_m";
inline constexpr const char* ndwi_column = "footprint_ndwi_min";
inline constexpr const char* steps_column = "footprint_steps";

/// The factors that levelled a row's flight to the others.
inline constexpr const char* factors_column = "footprint_factors";
/// The column that says how far a flight's water typically is from its nearest sample.
inline constexpr const char* water_distance_column = "water_to_sample_m";

}  // namespace limno
