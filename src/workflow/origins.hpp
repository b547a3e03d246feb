#pragma once

#include "workflow/whereabouts.hpp"

namespace limno {

/// Fills a study's flights and origins from the table's `records`, one for each of its rows, and returns a number for
/// each row that its replicates share. Replicates have the very same inputs, or on one flight the same id or a position
/// within the footprint's radius.
Rows add_origins(Study& study, const Table& table, const Columns& columns, const Rows& records,
                 const Observer& observer);

}  // namespace limno
