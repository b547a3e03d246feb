#pragma once

#include "matchup/ground_reader.hpp"

namespace limno {

// Relative radiometric normalisation on pseudo-invariant features (Schott, Salvaggio and Volchok 1988). Bare ground is
// taken not to change between flights, so a change in all of it is the camera's. Plants change with the season, and
// serve only to show that the bare ground itself has changed, as it does after rain.

/// The changes that are left alone, as logarithms.
struct LevelTolerance {
  double brightness = 0;
  double colour = 0;
};
LevelTolerance level_tolerance(const Scene& scene);

/// The factors that bring a flight's `seen` to `reference`. They are unchecked where too little ground agrees.
LevelFactors level_to(const Ground& reference, const GroundSpectra& seen, LevelTolerance tolerance);

/// Levels some flights to each other, each of which is open only once.
class FlightLeveller {
 public:
  explicit FlightLeveller(std::size_t flights) : seen_(flights) {}

  void add(std::size_t flight, const Scene& scene);
  void drop(std::size_t flight) { seen_[flight].clear(); }

  struct Result {
    /// By flight.
    std::vector<LevelFactors> factors;
    /// Each point's median over the levelled flights.
    Ground ground;
  };
  [[nodiscard]] Result finish() const;

 private:
  /// Without their reflectance.
  Ground ground_;
  LevelTolerance tolerance_;
  /// By flight. A flight has only the points that were known when it was added.
  std::vector<GroundSpectra> seen_;
};

}  // namespace limno
