#include "workflow/footing.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "spectra/bands.hpp"
#include "workflow/sampler.hpp"
#include "workflow/whereabouts.hpp"

namespace limno {
namespace {

bool shows_samples(const Sampler& sampler, const Rows& bands, const SampledFlight& flight) {
  constexpr std::size_t enough_seen = 8;
  std::size_t seen = 0;
  std::size_t same = 0;
  for (const SamplePlace& sample : flight.samples) {
    if (seen == enough_seen) break;
    const auto sighting = sampler.sample({sample.lon, sample.lat});
    if (!sighting) continue;
    ++seen;
    if (std::abs(signature_of(take(sighting->spectrum, bands)) / sample.signature - 1) < 1e-6) ++same;
  }
  // Another outline changes the footprints near the shore, so not all need agree.
  return same >= std::clamp<std::size_t>(flight.samples.size(), 1, 2) && 2 * same >= seen;
}

/// The flights whose samples were matched on this image.
Rows recognise(const Model& model, const MapOptions& options, const Scenery& for_map) {
  std::optional<Scenery> as_matched;
  if (for_map.preparation() != model.preparation)
    as_matched.emplace(options.image, options.image_options, options.water, model.preparation, true);
  const Scenery& scenery = as_matched ? *as_matched : for_map;
  const Sampler sampler(scenery, Crs::wgs84());
  const std::vector<double> wavelengths = wavelengths_of(scenery.image().spectral_bands());
  Rows bands;
  for (const Input& input : model.inputs)
    bands.push_back(find_band(wavelengths, input.wavelength_nm.value_or(0)).value_or(0));
  Rows flights = all_rows(model.flights.size());
  std::erase_if(flights, [&](std::size_t flight) { return !shows_samples(sampler, bands, model.flights[flight]); });
  return flights;
}

std::optional<std::size_t> identify(const Model& model, const MapOptions& options, const Scenery& scenery,
                                    std::vector<std::string>& warnings) {
  const Image& image = scenery.image();
  const FlightFinder finder(model.flights);
  std::optional<std::size_t> named =
      options.flight_is_stranger ? std::nullopt : finder.find(options.flight, std::nullopt);
  if (model.flights.empty() || (options.flight_is_certain && named)) return named;
  // An image on which samples cannot be placed is simply not recognised.
  const Rows shown = attempt([&] { return recognise(model, options, scenery); }).value_or(Rows());
  if (options.flight_is_stranger && shown.size() == 1) return shown.front();
  // Where flights share a name, the spectra or the date tell them apart.
  for (const std::size_t flight : shown) {
    if (fold(model.flights[flight].label()) == fold(options.flight)) return flight;
  }
  if (options.flight_is_certain) return std::nullopt;
  if (!named && !options.flight.empty()) named = finder.find(options.flight, image.date());
  if (options.flight.empty()) {
    if (shown.size() == 1) return shown.front();
    warnings.push_back(
        fmt::format("{} is taken for a new flight. If it is of a sampled one ({}), name that with --flight",
                    image.name(), list_flights(model)));
    return std::nullopt;
  }
  if (!named) {
    warnings.push_back(fmt::format("{} is taken for a new flight, since the sampled ones are {}", options.flight,
                                   list_flights(model)));
    return std::nullopt;
  }
  if (std::ranges::contains(shown, *named)) return named;
  if (!shown.empty()) {
    fail("{}: this is the image of the flight {}, and not of {}. Correct --flight, or leave it out", image.name(),
         model.flights[shown.front()].label(), options.flight);
  }
  const SampledFlight& flight = model.flights[*named];
  if (const auto date = image.date(); date && !fits_date(flight, *date)) {
    fail(
        "{}: the image is dated {}, but the flight {} was sampled on {}. Correct --flight, or leave it out to map a "
        "new "
        "flight",
        image.name(), iso(*date), options.flight, iso(flight.dates.front()));
  }
  warnings.push_back(fmt::format(
      "{} does not show the very spectra of the samples of {}. The map and its errors hold only if it is that flight",
      image.name(), options.flight));
  return named;
}

}  // namespace

Footing find_footing(const Model& model, const MapOptions& options, const Scenery& scenery) {
  Footing footing{.use = &model.general};
  footing.flight = identify(model, options, scenery, footing.warnings);
  if (footing.flight && !model.is_own(*footing.flight)) {
    footing.warnings.push_back(fmt::format(
        "the flight {} has too few samples of {} with a position to stand on, and is treated as a new flight",
        model.flights[*footing.flight].label(), model.target.name));
    footing.flight.reset();
  }
  if (footing.flight) footing.use = &model.own_use();
  return footing;
}

}  // namespace limno
