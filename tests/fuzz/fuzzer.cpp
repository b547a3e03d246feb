// libFuzzer's entry. LIMNO_FUZZ_TARGET names the target, and its files go in the working folder.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/error.hpp"
#include "fuzz/targets.hpp"

namespace limno {
namespace {

const FuzzTarget& chosen_target() {
  const char* name = std::getenv("LIMNO_FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): no thread has started
  for (const FuzzTarget& target : fuzz_targets()) {
    if (name && target.name == name) return target;
  }
  throw std::invalid_argument("set LIMNO_FUZZ_TARGET to the name of a folder in tests/fuzz/corpus");
}

}  // namespace
}  // namespace limno

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const limno::FuzzTarget& target = limno::chosen_target();
  try {
    target.read({reinterpret_cast<const char*>(data), size}, std::filesystem::current_path());
  } catch (const limno::Error&) {
    // A refusal is a right answer.
    return 0;
  }
  return 0;
}

/// FreeXL loses a few bytes when it gives up on a damaged workbook.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): LeakSanitizer's name
extern "C" const char* __lsan_default_suppressions() { return "leak:libfreexl"; }
