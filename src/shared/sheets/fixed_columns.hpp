#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limno {

/// The columns of a text that only spaces separate. They are aligned under their headers, or else each is one word.
class FixedColumns {
 public:
  /// From a text's longest run of lines with numbers, and the line above it. Nothing if they make no table.
  static std::optional<FixedColumns> find(std::string_view text);

  /// The lines that it was found from, with the header.
  [[nodiscard]] std::size_t lines() const { return lines_; }

  /// A line that does not fit the columns, such as a title, is one cell.
  [[nodiscard]] std::vector<std::string> cells_of(std::string_view line) const;

  /// The characters from `first` up to `end`.
  struct Extent {
    std::size_t first = 0;
    std::size_t end = 0;
  };

 private:
  std::size_t lines_ = 0;
  /// Every line has this many words; or 0, and then `columns_` tell.
  std::size_t words_ = 0;
  std::vector<Extent> columns_;
};

}  // namespace limno
