#pragma once

#include "core/json.hpp"
#include "readings/records.hpp"

namespace limno {

/// A value with its flag.
JsonOut value_entry(const Value& value, const Value* raw = nullptr);

/// Adds a reading's grade, and any class that a model gave it.
void add_assessment(const StoredReading& reading, JsonOut& json);

}  // namespace limno
