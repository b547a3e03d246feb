#pragma once

#include <mutex>
#include <unordered_map>

#include "monitor/views.hpp"

namespace limno {

/// The stations as the dashboard shows them. Every open dashboard asks for the same cards, so each is made once for
/// each change of its station. Any number of threads may use it.
class StationCards {
 public:
  /// Both must outlive it.
  StationCards(const MonitorConfig& config, const StationGrader& grader) : config_(&config), grader_(&grader) {}

  /// Those that have changed since that revision of the store. `notes` are added to the store's own.
  LongAnswer json(std::int64_t since, std::vector<std::string> notes = {});

 private:
  struct Card {
    std::int64_t revision = 0;
    /// A silent sensor's uptime falls without any change.
    Time minute = 0;
    std::string json;
  };

  [[nodiscard]] std::string opening(Store& store, const std::vector<std::string>& notes) const;
  /// Empty for a retired station.
  std::string card_of(Store& store, const MonitoredStation& station, std::span<const std::string> fields);

  const MonitorConfig* config_;
  const StationGrader* grader_;
  std::mutex mutex_;
  std::unordered_map<std::int64_t, Card> cards_;
};

}  // namespace limno
