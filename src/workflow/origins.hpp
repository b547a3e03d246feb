#pragma once

#include "workflow/whereabouts.hpp"

namespace limno {

/// Fills a study's flights and origins from the table's `records`, one for each of its rows, and returns a number for
/// each row that its replicates share. docs/methods.md says which rows are replicates.
Rows add_origins(Study& study, const Table& table, const Columns& columns, const Rows& records,
                 const Observer& observer);

}  // namespace limno
