#pragma once

#include <span>
#include <stop_token>

#include "notify/outcome.hpp"
#include "readings/config.hpp"
#include "readings/records.hpp"

namespace limno {

/// Whether people read what it gets. A program gets every notice by itself, as JSON.
inline bool takes_digests(const Recipient& recipient) { return recipient.service != Service::webhook; }

/// Sends one message: a notice, or a digest of several. `site` is the monitor's title.
Outcome send_notices(const Recipient& recipient, std::span<const Notice> notices, const std::string& site,
                     const std::stop_token& stop);

struct TestResult {
  std::string recipient;
  /// Empty if the test was delivered.
  std::string failure;
};
/// Sends each recipient a test, all at once.
std::vector<TestResult> send_tests(const MonitorConfig& config, const std::stop_token& stop = {});
std::string tests_json(std::span<const TestResult> results);

}  // namespace limno
