#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/time.hpp"

namespace limno {

/// What the service has done since it started, and what is wrong with it. Any number of threads may use it.
class Status {
 public:
  std::atomic<std::size_t> stored = 0;
  std::atomic<std::size_t> repeats = 0;
  std::atomic<std::size_t> refused = 0;
  std::atomic<std::size_t> store_failures = 0;
  std::atomic<std::size_t> mqtt_lost = 0;
  std::atomic<bool> store_is_failing = false;
  std::atomic<bool> store_is_damaged = false;
  std::atomic<bool> mqtt_is_connected = false;
  std::atomic<bool> influx_is_failing = false;

  struct Deliveries {
    std::optional<Time> last_delivered;
    /// Why a notice is still waiting; empty if none has failed.
    std::string failure;
  };
  void note_delivered(const std::string& recipient);
  void note_failure(const std::string& recipient, const std::string& failure);
  [[nodiscard]] Deliveries deliveries_of(const std::string& recipient) const;
  [[nodiscard]] bool has_failed_deliveries() const;

  /// It is shown for a day.
  void note_loss(const std::string& sentence);
  [[nodiscard]] bool has_recent_loss() const;

  /// A sentence for each thing that is wrong.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Deliveries> deliveries_;
  std::string loss_;
  std::atomic<Time> loss_time_ = 0;
};

}  // namespace limno
