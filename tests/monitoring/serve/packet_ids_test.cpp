#include "serve/packet_ids.hpp"
#include "support/check.hpp"

namespace limno {

TEST_CASE("a gap in packet identifiers is loss only at a broker that counts up", "[serve]") {
  const auto skipped = [](std::initializer_list<int> ids) {
    PacketIds seen;
    std::size_t count = 0;
    for (const int id : ids) count += seen.skipped_before(id);
    return count;
  };
  CHECK(skipped({700, 701, 702, 0, 703, 704, 715, 716, 720}) == 13);
  CHECK(skipped({65'530, 65'531, 65'532, 65'533, 65'534, 65'535, 1, 2}) == 0);
  CHECK(skipped({65'530, 65'531, 65'532, 65'533, 65'534, 2}) == 2);
  CHECK(skipped({1, 2, 3, 4, 5, 6, 1, 2, 7, 8, 9, 10, 11, 3, 12}) == 0);
  CHECK(skipped({40'112, 77, 9003, 9004, 51'000, 12}) == 0);
}

}  // namespace limno
