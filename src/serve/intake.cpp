#include "serve/intake.hpp"

#include "core/error.hpp"

namespace limno {

std::optional<Receipt> Intake::receive(const Delivery& delivery, std::string_view source) {
  Receipt receipt;
  if (!try_to([&] { receipt = monitor_->receive(delivery); })) return std::nullopt;
  if (receipt.stored > 0) counters_.store_is_failing = false;
  counters_.stored += receipt.stored;
  counters_.repeats += receipt.repeats;
  counters_.refused += receipt.refusals.count;
  if (const Refusals& refusals = receipt.refusals; refusals.count > 0)
    complain(
        fmt::format("refusal {}", source),
        fmt::format("{}, line {}: refused: {}{}", source, refusals.first.front().line, refusals.first.front().reason,
                    refusals.count > 1 ? fmt::format(" (and {} more)", refusals.count - 1) : ""));
  return receipt;
}

bool Intake::try_to(const std::function<void()>& work) {
  const auto outcome = attempt(work);
  if (outcome) return true;
  ++counters_.store_failures;
  counters_.store_is_failing = true;
  complain("store", outcome.error());
  return false;
}

void Intake::complain(const std::string& kind, const std::string& line) {
  const std::scoped_lock lock(mutex_);
  constexpr std::size_t most_in_a_minute = 200;
  std::erase_if(complained_, [](const auto& one) { return time_now() - one.second >= one_minute; });
  if (complained_.size() < most_in_a_minute && complained_.emplace(kind, time_now()).second) log_(line);
}

}  // namespace limno
