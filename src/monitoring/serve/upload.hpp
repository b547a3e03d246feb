#pragma once

#include <atomic>

#include "serve/exchange.hpp"

namespace limno {

/// One request's body, which counts towards what all of them may hold until it is answered.
class Upload {
 public:
  explicit Upload(std::atomic<std::size_t>& in_hand) : in_hand_(&in_hand) {}
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload() { *in_hand_ -= held_; }

  /// Says that the body has grown to this size. False if it may not.
  bool grow_to(std::size_t bytes);
  void refuse(int status) { fault_ = status; }

  /// The body as it was before it was packed, or the status that says what is wrong.
  std::expected<std::string, int> unpack(std::string body, const Request& request);

 private:
  std::atomic<std::size_t>* in_hand_;
  std::size_t held_ = 0;
  int fault_ = 0;
};

}  // namespace limno
