#pragma once

#include <chrono>
#include <string>

namespace limno {

/// What became of one attempt to send something.
struct Outcome {
  enum class Kind {
    delivered,
    /// The recipient is down or busy, and would take nothing else just now.
    later,
    /// It answered with a fault of its own, which may be an outage or may be caused by this message.
    faulted,
    refused
  };
  Kind kind = Kind::delivered;
  /// Never the address, which may hold a secret.
  std::string cause;
  std::chrono::seconds retry_after{0};
};

}  // namespace limno
