#pragma once

#include <cstddef>

namespace limno {

/// Finds loss at an MQTT broker from the packet identifiers of one connection. Mosquitto numbers each message for a
/// client before it decides whether the client's queue has room, so a message that it drops leaves a gap. A broker that
/// reuses its numbers, or picks them at random, never shows the long run of steps by one that this needs first.
class PacketIds {
 public:
  /// Returns how many messages were skipped before this one, at the least. A message at QoS 0 has the identifier 0.
  std::size_t skipped_before(int id) {
    if (id == 0) return 0;
    const int step = (id - last_ + id_count) % id_count;
    last_ = id;
    if (step == 1) {
      run_ += run_ < trusted_run ? 1 : 0;
      return 0;
    }
    if (run_ > 0 && (step == 0 || step > id_count - furthest_reuse)) reuses_ = true;
    if (run_ == trusted_run && !reuses_) return static_cast<std::size_t>(step - 1);
    run_ = 0;
    return 0;
  }

 private:
  static constexpr int id_count = 65'535;
  static constexpr int trusted_run = 4;
  static constexpr int furthest_reuse = 2000;

  int last_ = 0;
  int run_ = 0;
  bool reuses_ = false;
};

}  // namespace limno
