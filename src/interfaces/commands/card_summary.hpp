#pragma once

#include "core/json.hpp"
#include "mosaic/coverage.hpp"

namespace limno {

// What `mosaic` and `inspect` say of a memory card.

std::string card_text(const PlacedFlight& flight, const Coverage& coverage);
JsonOut card_entry(const PlacedFlight& flight, const Coverage& coverage);

}  // namespace limno
