#include "support/folder.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/check.hpp"

namespace limno {

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "limno-test-XXXXXX").string();
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Folder::write(const std::string& name, const std::string& content) {
  write_file(path_ / name, content);
  return path_ / name;
}

std::string Folder::read(const std::string& name) const { return read_file(path_ / name, 1000); }

std::vector<std::string> Folder::list() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path_))
    names.push_back(entry.path().lexically_relative(path_));
  std::ranges::sort(names);
  return names;
}

Table table_from(const std::string& text, const TableOptions& options) {
  return read_table(Folder().write("lab.csv", text), options);
}

std::string cell(const Table& table, std::size_t record, const std::string& header) {
  const auto column = std::ranges::find(table.header, header);
  INFO("the column " << header);
  REQUIRE(column != table.header.end());
  return table.records.at(record).cells.at(static_cast<std::size_t>(column - table.header.begin()));
}

double number(const Table& table, std::size_t record, const std::string& header) {
  return std::stod(cell(table, record, header));
}

RealData::RealData() {
  const char* root = std::getenv("LIMNO_DATA");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  if (root == nullptr) SKIP("LIMNO_DATA is not set");
  root_ = root;
}

}  // namespace limno
