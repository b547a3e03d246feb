#pragma once

#include <map>

#include "engine/row_engine.hpp"
#include "model/classifier.hpp"
#include "readings/config.hpp"
#include "readings/records.hpp"
#include "standards/lake_list.hpp"

namespace limno {

/// A standard whose limits know their fields' numbers. The standard must outlive it.
class BoundStandard {
 public:
  BoundStandard(const Standard& standard, std::span<const std::string> fields);

  [[nodiscard]] const Standard& standard() const { return *standard_; }
  /// For each limit, its value among `values`, unless that failed or no water can have it.
  [[nodiscard]] std::vector<Reading> readings_of(std::span<const Value> values) const;
  void grade(StoredReading& reading) const;

 private:
  const Standard* standard_;
  std::vector<std::size_t> fields_;
};

/// Each station's standard, and the classifier, as a configuration gives them. Any number of threads may use it.
class StationGrader {
 public:
  explicit StationGrader(const MonitorConfig& config);

  /// The name is one that `load_standard` takes.
  [[nodiscard]] const std::pair<const std::string, Standard>& standard_of(const MonitoredStation& station) const;
  [[nodiscard]] const std::map<std::string, Standard>& standards() const { return standards_; }
  /// Leaves the reading without a class unless there is a model, and at most one of its inputs is missing or failed.
  void classify(StoredReading& reading, std::span<const std::string> fields) const;

 private:
  const MonitorConfig* config_;
  std::map<std::string, Standard> standards_;
  LakeList lakes_;
  std::optional<Classifier> classifier_;
  /// For each stand-in, and then for complete readings.
  std::vector<RowEngine> engines_;
};

}  // namespace limno
