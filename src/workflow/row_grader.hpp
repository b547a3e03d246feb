#pragma once

#include "standards/gauges.hpp"
#include "workflow/grade_table.hpp"

namespace limno {

/// The stations that are on lakes. A row is one's if it has its name as the site, and each of its other cells, such as
/// the province, under any header.
class LakeList {
 public:
  /// An empty path gives an empty list.
  explicit LakeList(const Path& path);
  [[nodiscard]] bool empty() const { return others_.empty(); }
  [[nodiscard]] bool holds(const Record& record, std::size_t site_column) const;

 private:
  std::multimap<std::string, std::vector<std::string>> others_;
};

/// Grades the rows of one part of a table. All its arguments must outlive it.
class RowGrader {
 public:
  RowGrader(const Scheme& scheme, const LakeList& lakes, const Table& table, const Columns& columns,
            const std::string& by);

  /// The headers of the cells that `grade` gives.
  static std::vector<std::string_view> added_columns(const Scheme& scheme);

  /// Fails where the table has nothing to grade, or a column is in another unit.
  void check(const Observer& observer) const;
  void add_to_sites(std::size_t record, std::map<std::string, Ccme>& sites);
  std::vector<std::string> grade(std::size_t record, const std::map<std::string, Ccme>& sites, GradeCounts& counts);

 private:
  /// Some quantities, and one row's readings of them.
  struct Panel {
    Panel(const Table& table, const Columns& columns, std::vector<Quantity> wanted);
    std::vector<Quantity> quantities;
    Gauges gauges;
    std::vector<Reading> readings;
    std::vector<Fault> faults;
  };
  struct Findings;

  /// Reads the row into the panel of its standard, and returns whether that is the one for lakes.
  bool read(std::size_t record);
  [[nodiscard]] std::string site_of(std::size_t record) const;
  void apply_standard(const Standard& standard, const Panel& panel, Findings& findings) const;
  void apply_trophic_index(std::size_t record, Findings& findings);

  const Scheme* scheme_;
  const LakeList* lakes_;
  const Table* table_;
  std::optional<std::size_t> site_column_;
  std::optional<std::size_t> group_column_;
  std::vector<std::string> classes_;
  std::vector<std::string> index_classes_;
  Panel usual_;
  Panel on_lakes_;
  Panel trophic_;
};

}  // namespace limno
