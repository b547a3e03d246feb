#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace limno {

/// Threads that take items in the order in which they were added. At its end it finishes those that are left.
template <typename Item>
class WorkQueue {
 public:
  /// `work` gets up to `most` items at a time, and the number of its thread.
  WorkQueue(std::size_t threads, std::size_t most, std::function<void(std::vector<Item>&, std::size_t)> work)
      : most_(most), work_(std::move(work)) {
    for (std::size_t thread = 0; thread < threads; ++thread)
      threads_.emplace_back([this, thread](const std::stop_token& stop) {
        for (std::vector<Item> items; take(items, stop); items.clear()) work_(items, thread);
      });
  }

  void add(Item item) {
    {
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(std::move(item));
    }
    has_work_.notify_one();
  }

 private:
  bool take(std::vector<Item>& items, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, stop, [&] { return !waiting_.empty(); });
    for (; items.size() < most_ && !waiting_.empty(); waiting_.pop_front())
      items.push_back(std::move(waiting_.front()));
    return !items.empty();
  }

  std::size_t most_;
  std::function<void(std::vector<Item>&, std::size_t)> work_;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<Item> waiting_;
  std::vector<std::jthread> threads_;
};

}  // namespace limno
