#pragma once

#include "store/chunks.hpp"
#include "store/journal.hpp"
#include "store/store.hpp"

namespace limno {

/// One station's readings within one transaction: those in the journal, laid over those in its chunks. Series of
/// different stations may be used on different threads, while nothing else uses the store.
class Series {
 public:
  Series(Store& store, std::int64_t station);
  Series(const Series&) = delete;
  Series& operator=(const Series&) = delete;
  ~Series() = default;

  /// Calls `visit` with the readings from `from` to `to` inclusive, either way round, while it returns true.
  void scan(Time from, Time to, const std::function<bool(StoredReading&)>& visit);
  /// The reading at `time`, or else the next after or before it. It is valid until the next call.
  std::optional<Packed> nearest(Time time, bool is_forward);
  /// Adds a reading, or replaces the one of the same time.
  void put(const StoredReading& reading) { own_->readings.add(reading); }

 private:
  const Packed* nearest_sealed(Time time, bool is_forward);
  /// Makes `sealed_` the first chunk that reaches `time`.
  void load_reaching(Time time);

  Chunks chunks_;
  Journal::Station* own_;
  Time sealed_until_ = -1;
  /// The chunk that was used last. No other has a reading from `known_from_` to `known_until_`.
  std::string blob_;
  std::vector<Packed> sealed_;
  Time known_from_ = 0;
  Time known_until_ = 0;
};

}  // namespace limno
