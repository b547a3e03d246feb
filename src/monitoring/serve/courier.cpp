#include <fmt/format.h>

#include "notify/sender.hpp"
#include "serve/pause.hpp"
#include "serve/workers.hpp"

namespace limno {
namespace {

using namespace std::chrono_literals;

/// People get this many messages at once, and then one a minute, which becomes a digest of whatever is waiting. That is
/// well within every service's limit.
constexpr double most_in_burst = 5;
constexpr Time time_per_message = one_minute;
/// Trying refused notices again must leave some of the allowance for new ones.
constexpr double allowance_for_retry = 3;
constexpr std::size_t digest_bytes = 2'000'000;
/// A server that faults this often on one notice may be choking on it.
constexpr int faults_before_moving_on = 5;
constexpr Time shortest_retry = 2 * one_second;
constexpr Time longest_retry = 15 * one_minute;

/// One recipient's notices. In an outage they all wait, in order. One that is refused moves to a queue of its own, and
/// is tried again from there.
class Courier {
 public:
  Courier(const Recipient& recipient, Intake& intake, std::stop_token stop)
      : recipient_(&recipient), intake_(&intake), stop_(std::move(stop)) {}

  /// Returns false if there was nothing to do.
  bool step() {
    refill();
    const std::size_t bytes = takes_digests(*recipient_) ? digest_bytes : 1;
    if (allowance_ < 1) return false;
    std::vector<Notice> fresh = oldest(false, bytes);
    const std::vector<Notice> refused = oldest(true, 1);
    if (fresh.empty()) intake_->status().note_failure(recipient_->name, refused.empty() ? "" : refused.front().refusal);
    // If the cause has been mended, the older notices should arrive first.
    const bool is_retry_due = time_now() >= next_retry_ || (!fresh.empty() && !has_just_retried_);
    if (!refused.empty() && is_retry_due && allowance_ >= allowance_for_retry) {
      retry(oldest(true, bytes));
      return true;
    }
    if (fresh.empty()) return false;
    if (static_cast<double>(fresh.size()) <= allowance_) fresh.resize(1);
    send(fresh);
    has_just_retried_ = false;
    return true;
  }

 private:
  void refill() {
    const Time now = time_now();
    const auto earned = static_cast<double>(std::max<Time>(0, now - std::exchange(refilled_, now))) / time_per_message;
    allowance_ = takes_digests(*recipient_) ? std::min(most_in_burst, allowance_ + earned) : most_in_burst;
  }

  std::vector<Notice> oldest(bool is_refused, std::size_t bytes, std::int64_t after = 0) {
    return intake_->monitor().oldest_notices({Channel::recipient, recipient_->name, is_refused}, bytes, after);
  }

  /// Tries the oldest, and then one of the others in rotation, so that one that will never be taken hides none.
  void retry(const std::vector<Notice>& notices) {
    has_just_retried_ = !send(notices);
    if (!has_just_retried_) {
      retry_wait_ = shortest_retry;
      next_retry_ = 0;
      return;
    }
    const std::vector<Notice> other = oldest(true, 1, std::max(rotation_, notices.front().id));
    rotation_ = other.empty() ? 0 : other.front().id;
    if (!other.empty() && send(other)) return;
    next_retry_ = time_now() + std::exchange(retry_wait_, std::min(2 * retry_wait_, longest_retry));
  }

  /// Says whether they were delivered.
  bool send(std::span<const Notice> notices) {
    const Outcome outcome = send_notices(*recipient_, notices, intake_->monitor().config().title, stop_);
    if (stop_.stop_requested() && outcome.kind == Outcome::Kind::later) return false;
    const bool is_delivered = outcome.kind == Outcome::Kind::delivered;
    faults_ = outcome.kind == Outcome::Kind::faulted ? faults_ + 1 : 0;
    const bool was_refused = !notices.front().refusal.empty();
    const bool is_refused =
        outcome.kind == Outcome::Kind::refused || faults_ >= (was_refused ? 1 : faults_before_moving_on);
    if (is_delivered) {
      intake_->status().note_delivered(recipient_->name);
    } else {
      intake_->status().note_failure(recipient_->name, outcome.cause);
      intake_->complain(
          "notify " + recipient_->name,
          fmt::format("{} did not take an alert ({}). It will be sent again", recipient_->name, outcome.cause));
    }
    if (!is_delivered && !is_refused) {
      outage_.wait(stop_, outcome.retry_after);
      return false;
    }
    outage_.reset();
    faults_ = 0;
    --allowance_;
    if (is_refused && !was_refused) next_retry_ = std::max(next_retry_, time_now() + shortest_retry);
    const auto settle = [&](Store& store) {
      for (const Notice& notice : notices)
        is_delivered ? store.delete_notice(notice.id) : store.mark_refused(notice.id, outcome.cause);
    };
    // On a full disk, the same message must not be sent again and again.
    while (!intake_->try_to([&] { intake_->monitor().with_store(settle); }) && pause_for(1s, stop_)) {
    }
    return is_delivered;
  }

  const Recipient* recipient_;
  Intake* intake_;
  std::stop_token stop_;
  double allowance_ = most_in_burst;
  Time refilled_ = time_now();
  Backoff outage_{1min};
  int faults_ = 0;
  Time next_retry_ = 0;
  Time retry_wait_ = shortest_retry;
  bool has_just_retried_ = false;
  std::int64_t rotation_ = 0;
};

}  // namespace

void run_courier(const Recipient& recipient, Intake& intake, const std::stop_token& stop) {
  Courier courier(recipient, intake, stop);
  while (!stop.stop_requested()) {
    bool was_busy = false;
    intake.try_to([&] { was_busy = courier.step(); });
    if (!was_busy) pause_for(250ms, stop);
  }
}

}  // namespace limno
