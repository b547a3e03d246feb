// Which results of a table in long form are of one sample. In doubt, they are kept apart.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "table/long_results.hpp"
#include "table/number.hpp"
#include "vocabulary/header.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

/// A division of the results into groups, as each result's group. The groups are numbered in order of their first
/// result.
struct Groups {
  Rows numbers;
  std::size_t count = 0;

  [[nodiscard]] Groups split_by(std::span<const std::size_t> values) const {
    std::unordered_map<std::size_t, std::size_t> pairs;
    Groups finer;
    for (std::size_t r = 0; r < numbers.size(); ++r)
      finer.numbers.push_back(pairs.try_emplace(numbers[r] * numbers.size() + values[r], pairs.size()).first->second);
    finer.count = pairs.size();
    return finer;
  }
};

/// Letter case makes no difference.
Rows values_of(const Table& table, std::size_t column) {
  std::unordered_map<std::string_view, std::size_t> as_typed;
  std::unordered_map<std::string, std::size_t> folded;
  Rows values;
  for (const Record& record : table.records) {
    const auto [entry, is_new] = as_typed.try_emplace(record.cells[column]);
    if (is_new) entry->second = folded.try_emplace(casefold(record.cells[column]), folded.size()).first->second;
    values.push_back(entry->second);
  }
  return values;
}

/// The rows that the groups need, if no row may hold two results for one quantity.
std::size_t rows_needed(const Groups& groups, std::span<const std::size_t> quantities) {
  const Groups repeats = groups.split_by(quantities);
  Rows counts(repeats.count);
  Rows most(groups.count);
  for (std::size_t r = 0; r < quantities.size(); ++r)
    most[groups.numbers[r]] = std::max(most[groups.numbers[r]], ++counts[repeats.numbers[r]]);
  return std::ranges::fold_left(most, 0UZ, std::plus());
}

class SampleFinder {
 public:
  SampleFinder(const Table& table, const LongColumns& columns, std::span<const std::size_t> quantities)
      : table_(&table), quantities_(quantities), samples_{Rows(quantities.size()), 1}, is_key_(table.header.size()) {
    for (std::size_t c = 0; c < table.header.size(); ++c) {
      headers_.push_back(read_header(table.header[c]));
      if (!columns.has(c)) others_.push_back(c);
    }
  }

  LongSamples find() {
    take_known_columns();
    require_filled();
    take_unknown_columns();
    if (samples_.count == 1 && !std::ranges::contains(is_key_, true) && others_.empty())
      fail_at(
          Code::bad_layout, table_->source,
          "it has a row for each result, and nothing says which sample each is of. Add an id, or a date and position");
    return {std::move(samples_.numbers), std::move(is_key_)};
  }

 private:
  void take(std::size_t column) {
    samples_ = samples_.split_by(values_of(*table_, column));
    is_key_[column] = true;
  }

  [[nodiscard]] bool is_place(std::size_t c) const {
    return describes_sample(headers_[c].role) && headers_[c].role != Role::date && headers_[c].role != Role::flight;
  }

  [[nodiscard]] bool is_time(std::size_t c) const {
    const std::string& text = table_->header[c];
    return headers_[c].role == Role::date || is_part_of_time(headers_[c].purpose) ||
           (mentions(text, WordList::dated) && !mentions(text, WordList::later_step) &&
            !mentions(text, WordList::about_result));
  }

  /// Some labs give each result an id of its own.
  [[nodiscard]] bool numbers_results(std::size_t c) const {
    const auto is_other_place = [&](std::size_t other) { return other != c && is_place(other); };
    return headers_[c].role == Role::id && std::ranges::max(values_of(*table_, c)) + 1 == quantities_.size() &&
           std::ranges::any_of(others_, is_other_place);
  }

  void take_known_columns() {
    for (const std::size_t c : others_) {
      const Purpose purpose = headers_[c].purpose;
      const bool tells = is_place(c) || is_time(c) || headers_[c].role == Role::flight || purpose == Purpose::depth ||
                         purpose == Purpose::replicate || purpose == Purpose::region;
      if (!tells || numbers_results(c)) continue;
      take(c);
      (is_place(c) ? places_ : times_).push_back(c);
    }
    std::erase_if(times_, [&](std::size_t c) { return !is_time(c); });
    std::erase_if(others_, [&](std::size_t c) { return is_key_[c]; });
  }

  /// A site or a date that is typed only on a sample's first row would pool the other rows of all samples.
  void require_filled() const {
    const auto id = std::ranges::find(places_, Role::id, [&](std::size_t c) { return headers_[c].role; });
    for (const Rows* columns : {&places_, &times_}) {
      const auto is_filled = [&](const Record& record) {
        return std::ranges::any_of(*columns, [&](std::size_t c) { return !record.cells[c].empty(); });
      };
      if (std::ranges::none_of(table_->records, is_filled)) continue;
      for (const Record& record : table_->records) {
        if (!is_filled(record) && (id == places_.end() || record.cells[*id].empty()))
          fail_at(Code::bad_layout, table_->place_of_line(record.line),
                  "\"{}\" is empty here and not on other rows, so it is not clear which sample this result is of. Fill "
                  "it in on every row",
                  table_->header[columns->front()]);
      }
    }
  }

  /// By its header, or because each quantity that is repeated has one value in it, as with a method.
  [[nodiscard]] bool is_about_result(std::size_t column, const Rows& values) const {
    const std::string& text = table_->header[column];
    if (mentions(text, WordList::about_result) && !std::ranges::contains(Pieces(text).all(), "sample")) return true;
    const Groups by_quantity = Groups{Rows(values.size()), 1}.split_by(quantities_);
    return !places_.empty() && 2 * by_quantity.count <= values.size() &&
           by_quantity.split_by(values).count == by_quantity.count;
  }

  void take_unknown_columns() {
    const bool is_identified = !places_.empty() && !times_.empty();
    std::map<std::size_t, Rows> doubtful;
    for (const std::size_t c : others_) {
      Rows values = values_of(*table_, c);
      if (!is_identified && !is_about_result(c, values)) {
        take(c);
      } else if (samples_.split_by(values).count > samples_.count) {
        doubtful.emplace(c, std::move(values));
      }
    }
    // A column is kept if it tells apart two results for one quantity, unless it breaks the samples into many more rows
    // than those need, as a method or a result's own number does. Such results become replicates.
    std::multimap<std::size_t, std::size_t> by_rows;
    for (const auto& [c, values] : doubtful) by_rows.emplace(samples_.split_by(values).count, c);
    const std::size_t needed = rows_needed(samples_, quantities_);
    for (const auto& [rows, c] : by_rows) {
      const Groups repeats = samples_.split_by(quantities_);
      if (repeats.split_by(doubtful[c]).count > repeats.count && samples_.split_by(doubtful[c]).count <= 2 * needed)
        take(c);
    }
  }

  const Table* table_;
  std::span<const std::size_t> quantities_;
  Groups samples_;
  std::vector<bool> is_key_;
  std::vector<Header> headers_;
  Rows others_;
  Rows places_;
  Rows times_;
};

}  // namespace

LongSamples find_samples(const Table& table, const LongColumns& columns, std::span<const std::size_t> quantities) {
  return SampleFinder(table, columns, quantities).find();
}

}  // namespace limno
