#include "fuzz/targets.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"

namespace limno {

TEST_CASE("each fuzzing seed is read, or refused if its name says so", "[fuzz]") {
  const Path corpus = Path(LIMNO_TESTS_DIR) / "fuzz/corpus";
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(corpus)) == std::ssize(fuzz_targets()));
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const auto& seed : std::filesystem::directory_iterator(corpus / target.name)) {
      const Folder scratch;
      const auto outcome = attempt([&] { target.read(read_file(seed.path(), 1), scratch.path()); });
      INFO(seed.path() << ": " << outcome.error_or(Message()).worded());
      CHECK(outcome.has_value() != seed.path().filename().string().starts_with("refused-"));
    }
  }
}

}  // namespace limno
