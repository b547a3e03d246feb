#pragma once

#include "readings/entry.hpp"
#include "store/readings_query.hpp"

namespace limno {

/// A drift for each step that looks like a calibration, by field and then by time. Nothing is stored. The query is of
/// one station, and `field` is empty for all that drift.
std::vector<Entry> propose_corrections(Store& store, const ReadingsQuery& query, const std::string& field);

}  // namespace limno
