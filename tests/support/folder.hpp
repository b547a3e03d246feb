#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "table/table.hpp"

namespace limno {

/// An empty folder that goes with the object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(const std::string& name) const { return path_ / name; }
  Path write(const std::string& name, const std::string& content);
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Every file and folder within, hidden ones too, sorted.
  [[nodiscard]] std::vector<std::string> list() const;

 private:
  Path path_;
};

Table table_from(const std::string& text, const TableOptions& options = {});
std::string cell(const Table& table, std::size_t record, const std::string& header);
double number(const Table& table, std::size_t record, const std::string& header);

/// The fixture of a test on the files under LIMNO_DATA. Without that it skips the test before its body, since a skip
/// inside an assertion counts as a failure.
class RealData {
 public:
  RealData();

  [[nodiscard]] Path real_data(const std::string& name) const { return root_ / name; }

 private:
  Path root_;
};

}  // namespace limno
