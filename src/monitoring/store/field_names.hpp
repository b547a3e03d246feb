#pragma once

#include <map>
#include <unordered_map>

#include "readings/config.hpp"
#include "readings/incoming.hpp"
#include "store/store.hpp"

namespace limno {

/// Why a text cannot name a station or a field, if it cannot.
std::optional<std::string> name_fault(std::string_view name, std::string_view of);

/// From fields as they are sent to the store's numbers and limno's units. It is out of date once a transaction has
/// failed, or another connection has added a field.
class FieldNames {
 public:
  /// Both must outlive it.
  FieldNames(Store& store, const MonitorConfig& config);

  /// Appends a reading's values, or says why it cannot. It adds the fields that are new, and passes over text.
  std::optional<std::string> number(std::span<const Measurement> measurements, std::vector<Value>& values);
  /// Says so if a parameter came as text that is no number.
  [[nodiscard]] std::optional<std::string> find_garbled(std::span<const Measurement> measurements);
  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }
  /// How many spellings it remembers.
  [[nodiscard]] std::size_t remembered() const { return meanings_.size() + are_parameters_.size(); }

 private:
  struct Meaning {
    /// Unset for a field that is dropped.
    std::optional<std::uint16_t> number;
    Conversion conversion;
  };
  std::optional<std::string> learn(const std::string& sent);

  Store* store_;
  const MonitorConfig* config_;
  std::vector<std::string> all_;
  std::unordered_map<std::string, Meaning> meanings_;
  /// The last reading's fields, which the next is likely to repeat in the same order.
  std::vector<const std::pair<const std::string, Meaning>*> last_sent_;
  std::map<std::string, bool> are_parameters_;
};

}  // namespace limno
