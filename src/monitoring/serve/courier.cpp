#include <fmt/format.h>

#include <bit>

#include "core/json.hpp"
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
/// Enough for the refused notices and then the new ones.
constexpr double allowance_for_both = 2;
constexpr std::size_t digest_bytes = 2'000'000;
/// A server that faults this often on one notice may be choking on it.
constexpr int faults_before_moving_on = 5;
constexpr Time shortest_retry = 2 * one_second;
constexpr Time longest_retry = 15 * one_minute;

/// The whole, then each half, then each quarter and so on, so that a notice that will never be taken holds up no other
/// for long. After the single notices it starts again.
std::span<const Notice> part_for(std::size_t attempt, std::span<const Notice> notices) {
  const std::size_t turn = attempt % (2 * std::bit_ceil(notices.size()) - 1) + 1;
  const std::size_t parts = std::bit_floor(turn);
  const std::size_t first = (turn - parts) * notices.size() / parts;
  const std::size_t end = (turn - parts + 1) * notices.size() / parts;
  return notices.subspan(first, std::max(end - first, 1UZ));
}

std::int64_t alert_id_of(const Notice& notice) { return JsonIn::parse(notice.body).value("id", std::int64_t{0}); }

/// Deletes notices that were delivered, and the refused ones that they outdate. An alert that arrived after its own
/// clearing would be a false alarm.
void delete_delivered(Store& store, const Recipient& recipient, std::span<const Notice> notices) {
  std::map<std::int64_t, std::int64_t> last_told;
  for (const Notice& notice : notices) {
    store.delete_notice(notice.id);
    last_told[alert_id_of(notice)] = notice.id;
  }
  for (const Notice& refused : store.oldest_notices({Channel::recipient, recipient.name, true}, digest_bytes)) {
    if (refused.id < last_told[alert_id_of(refused)]) store.delete_notice(refused.id);
  }
}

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
    if (!refused.empty() && time_now() >= next_retry_) {
      retry();
      return true;
    }
    if (fresh.empty()) return false;
    // If the cause has been mended, the older notices should arrive first.
    if (!refused.empty() && !has_just_retried_ && allowance_ >= allowance_for_both) {
      has_just_retried_ = !send(oldest(true, bytes));
      return true;
    }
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

  std::vector<Notice> oldest(bool is_refused, std::size_t bytes) {
    return intake_->monitor().oldest_notices({Channel::recipient, recipient_->name, is_refused}, bytes);
  }

  void retry() {
    const std::vector<Notice> refused = oldest(true, digest_bytes);
    if (refused.empty()) return;
    const std::size_t attempt = failed_retries_++;
    if (send(takes_digests(*recipient_) ? part_for(attempt, refused)
                                        : std::span(refused).subspan(attempt % refused.size(), 1))) {
      failed_retries_ = 0;
      retry_wait_ = shortest_retry;
      return;
    }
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
    // A retry that fails has reached nobody, and its own waits keep it rare.
    if (is_delivered || !was_refused) --allowance_;
    if (is_refused && !was_refused) next_retry_ = std::max(next_retry_, time_now() + shortest_retry);
    const auto settle = [&](Store& store) {
      if (is_delivered) {
        delete_delivered(store, *recipient_, notices);
        return;
      }
      for (const Notice& notice : notices) store.mark_refused(notice.id, outcome.cause);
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
  std::size_t failed_retries_ = 0;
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
