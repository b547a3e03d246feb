#pragma once

#include <expected>
#include <string>
#include <vector>

#include "calendar/date_format.hpp"
#include "core/message.hpp"

namespace limno {

/// Finds the one format of a column of dates, from its cells in order and in constant memory. A format must read every
/// cell. Where several do, the order and spacing of the rows decide, if they do so clearly.
class FormatSearch {
 public:
  /// `declared` is the user's word, and `stated` the header's, which the rows can overrule.
  FormatSearch(DateOrder declared, DateOrder stated) : declared_(declared), stated_(stated) {}

  /// Fails, with the reason, once no format is left. `clock` is the row's time of day, or 0.
  std::expected<void, Text> add(const Spelling::Day& day, Time clock, std::string_view cell, std::size_t line);

  /// Whether no later cell could change the choice, other than by not fitting it.
  [[nodiscard]] bool is_settled() const { return candidates_.size() == 1; }

  /// The first cell that the remaining formats read differently, and its readings.
  struct Ambiguity {
    std::size_t line = 0;
    Text cause;
  };
  [[nodiscard]] std::expected<DateFormat, Ambiguity> choose() const;

  /// A format, and how the rows follow each other when it reads them.
  struct Candidate {
    DateFormat format;
    /// Of the latest row: its date as `DateFormat::read` gives it, and its whole time.
    Time date = 0;
    Time time = 0;
    /// Differs between formats that have read any cell differently.
    std::uint64_t fingerprint = 0;
    /// The latest step within one day.
    Time beat = 0;
    /// Of the steps from one day to another: those that keep the beat, those forwards and backwards, and their
    /// extremes.
    std::size_t in_beat = 0;
    std::size_t rises = 0;
    std::size_t falls = 0;
    Time shortest = INT64_MAX;
    Time longest = 0;
    Time earliest = INT64_MAX;
    Time latest = INT64_MIN;

    void step_to(Time next);
  };

 private:
  struct Example {
    Spelling::Day day;
    std::string cell;
    std::size_t line = 0;
  };

  std::expected<void, Text> narrow(const Example& cell);

  DateOrder declared_;
  DateOrder stated_;
  std::vector<Candidate> candidates_;
  Example first_;
  Spelling::Day latest_;
  /// The first cells at which the formats parted ways.
  std::vector<Example> examples_;
  std::size_t readings_ = 1;
};

/// Why a cell is not a date of its column, of which `other` may give an example.
Text misfit(const Spelling::Day& day, std::string_view other);

}  // namespace limno
