#include "serve/status.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace limno {

void Status::note_delivered(const std::string& recipient) {
  const std::scoped_lock lock(mutex_);
  deliveries_[recipient].last_delivered = time_now();
}

void Status::note_failure(const std::string& recipient, const std::string& failure) {
  const std::scoped_lock lock(mutex_);
  deliveries_[recipient].failure = failure;
}

Status::Deliveries Status::deliveries_of(const std::string& recipient) const {
  const std::scoped_lock lock(mutex_);
  const auto own = deliveries_.find(recipient);
  return own == deliveries_.end() ? Deliveries() : own->second;
}

bool Status::has_failed_deliveries() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(deliveries_, [](const auto& one) { return !one.second.failure.empty(); });
}

void Status::note_loss(const std::string& sentence) {
  const std::scoped_lock lock(mutex_);
  loss_ = sentence;
  loss_time_ = time_now();
}

bool Status::has_recent_loss() const { return time_now() - loss_time_ < one_day; }

std::vector<std::string> Status::notes() const {
  std::vector<std::string> notes;
  if (store_is_damaged) notes.emplace_back("The store is damaged. Restore it from a backup.");
  if (store_is_failing)
    notes.emplace_back("The store cannot be written, so new readings are being turned away. The log says why.");
  const std::scoped_lock lock(mutex_);
  if (has_recent_loss()) notes.push_back(loss_);
  std::vector<std::string> failing;
  for (const auto& [recipient, deliveries] : deliveries_) {
    if (!deliveries.failure.empty()) failing.push_back(fmt::format("{} ({})", recipient, deliveries.failure));
  }
  if (!failing.empty())
    notes.push_back(
        fmt::format("An alert has not reached {}. limno keeps trying. See Deliveries below.", join_some(failing, 2)));
  return notes;
}

}  // namespace limno
