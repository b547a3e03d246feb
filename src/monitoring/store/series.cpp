#include "store/series.hpp"

#include <algorithm>

namespace limno {

Series::Series(Store& store, std::int64_t station)
    : chunks_(store.chunks(station)), own_(&store.journal().of(station)) {
  std::optional<Time>& known = own_->sealed_until;
  sealed_until_ = known ? *known : known.emplace(chunks_.end());
}

void Series::load_reaching(Time time) {
  // One series may be scanned from end to end, and should not fill the memory.
  constexpr std::size_t most_newly_kept_bytes = 16'000;
  if (const auto kept = own_->kept.lower_bound(time); kept != own_->kept.end() && kept->second.from <= time) {
    skim(kept->second.blob, sealed_);
    return;
  }
  chunks_.load_reaching(time, blob_);
  skim(blob_, sealed_);
  if (sealed_.empty() || !own_->may_keep || own_->kept_bytes > most_newly_kept_bytes) return;
  const auto [kept, is_new] = own_->kept.try_emplace(sealed_.back().time, time, blob_);
  kept->second.from = std::min(time, sealed_.front().time);
  own_->kept_bytes += is_new ? blob_.size() : 0;
}

const Packed* Series::nearest_sealed(Time time, bool is_forward) {
  if (is_forward ? time > sealed_until_ : sealed_until_ < 0) return nullptr;
  time = std::min(time, sealed_until_);
  const auto covers = [&] {
    if (sealed_.empty()) return false;
    return is_forward ? known_from_ <= time && time <= sealed_.back().time
                      : sealed_.front().time <= time && time <= known_until_;
  };
  const auto note_range = [&] {
    if (sealed_.empty()) return;
    known_from_ = std::min(time, sealed_.front().time);
    known_until_ = std::max(time, sealed_.back().time);
  };
  // Going back, the chunk that reaches `time` may begin after it.
  const bool is_before_chunk = !sealed_.empty() && time < sealed_.front().time && time + 1 >= known_from_;
  if (!covers() && (is_forward || !is_before_chunk)) {
    load_reaching(time);
    note_range();
  }
  if (!covers() && !is_forward) {
    chunks_.load_before(time + 1, blob_);
    skim(blob_, sealed_);
    note_range();
  }
  if (!covers()) return nullptr;
  if (is_forward) return &*std::ranges::lower_bound(sealed_, time, {}, &Packed::time);
  return &*std::prev(std::ranges::upper_bound(sealed_, time, {}, &Packed::time));
}

std::optional<Packed> Series::nearest(Time time, bool is_forward) {
  const std::optional<Packed> recent = own_->readings.nearest(time, is_forward);
  if (recent && !is_forward && recent->time >= sealed_until_) return recent;

  const Packed* sealed = nearest_sealed(time, is_forward);
  if (!sealed || (recent && std::abs(recent->time - time) <= std::abs(sealed->time - time))) return recent;
  return *sealed;
}

void Series::scan(Time from, Time to, const std::function<bool(StoredReading&)>& visit) {
  const bool is_forward = from <= to;
  StoredReading reading;
  while (const auto packed = nearest(from, is_forward)) {
    if (is_forward ? packed->time > to : packed->time < to) return;
    from = packed->time + (is_forward ? 1 : -1);
    unpack(*packed, reading);
    if (!visit(reading)) return;
  }
}

}  // namespace limno
