#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/time.hpp"

namespace limno {

/// Something that an operator did to the record. It stays in the log after it is undone.
struct Entry {
  enum class Kind : std::uint8_t { maintenance, bad, good, correction, retirement, import, renaming, merger, recheck };

  /// 0 until it is stored.
  std::int64_t id = 0;
  Kind kind = Kind::bad;
  /// 0 for an import or a recheck, which may be of many.
  std::int64_t station = 0;
  /// Empty for all of the station's.
  std::string field;
  /// Inclusive.
  Time from = 0;
  Time to = 0;
  /// A correction adds the offset throughout, and a share of the drift that grows from none to all. A recheck
  /// multiplied its field by the drift, and added the offset.
  double offset = 0;
  double drift = 0;
  /// An import's files; the name that a station had before it was renamed or merged into this one; or the name that
  /// a recheck gave to its field.
  std::string source;
  std::string note;
  Time made = 0;
  std::optional<Time> undone;

  [[nodiscard]] bool covers(Time time) const { return from <= time && time <= to; }
  [[nodiscard]] bool is_mark() const { return kind <= Kind::good; }
  [[nodiscard]] bool changes_values() const { return kind <= Kind::correction; }
  [[nodiscard]] std::string_view kind_name() const {
    constexpr auto names = std::to_array<std::string_view>(
        {"maintenance", "bad", "good", "correction", "retirement", "import", "renaming", "merger", "recheck"});
    return names.at(static_cast<std::size_t>(kind));
  }
};

}  // namespace limno
