#pragma once

#include <map>

#include <set>
#include "core/text.hpp"
#include "readings/records.hpp"

namespace limno {

/// The values of one interval. Failed ones are left out, and a non-detect counts as its limit.
class Means {
 public:
  void add(const StoredReading& reading) {
    if (!reading.marked.empty()) marks_.insert_range(split(reading.marked, ';'));
    for (const Value& value : reading.values) {
      Sum& sum = sums_.try_emplace(value.field, Sum{.worst = value}).first->second;
      if (value.quality == Quality::fail) continue;
      if (sum.count == 0 || value.quality == Quality::suspect) sum.worst = value;
      sum.bounds |= value.marks & (mark::below | mark::above);
      sum.total += value.number;
      const Value* raw = reading.find_raw(value.field);
      sum.raw_total += (raw ? *raw : value).number;
      ++sum.count;
    }
  }

  StoredReading take(Time time) {
    StoredReading mean{.time = time};
    for (auto& [field, sum] : sums_) {
      if (sum.count > 0) sum.worst.number = sum.total / sum.count;
      sum.worst.marks |= sum.bounds;
      mean.values.push_back(sum.worst);
      if (sum.raw_total != sum.total) mean.raw.emplace_back(sum.worst).number = sum.raw_total / sum.count;
    }
    mean.marked = join(std::vector(marks_.begin(), marks_.end()), ";");
    return mean;
  }

 private:
  struct Sum {
    Value worst;
    std::uint8_t bounds = 0;
    double total = 0;
    double raw_total = 0;
    double count = 0;
  };
  std::map<std::uint16_t, Sum> sums_;
  std::set<std::string> marks_;
};

}  // namespace limno
