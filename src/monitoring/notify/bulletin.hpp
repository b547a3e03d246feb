#pragma once

#include <span>

#include "readings/records.hpp"

namespace limno {

/// One notice or many, as plain text for people.
struct Bulletin {
  /// One line each. The title names limno, which a chat's robot can require as its keyword.
  std::string title;
  std::string subject;
  std::string text;
  /// Whether it tells of bad water that is new or worse.
  bool is_urgent = false;
};

/// Several notices become a digest of about `most_bytes`, with bad water first. `site` is the monitor's title.
Bulletin bulletin_of(std::span<const Notice> notices, const std::string& site, std::size_t most_bytes);

}  // namespace limno
