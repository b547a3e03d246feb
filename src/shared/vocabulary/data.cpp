#include "vocabulary/data.hpp"

#include <map>
#include <vocabulary_files.hpp>

#include "vocabulary/words.hpp"

namespace limno {

const toml::table& vocabulary_file(std::string_view name) {
  static const auto files = [] {
    std::map<std::string_view, toml::table> parsed;
    for (const auto& [file, text] : vocabulary_files) parsed.emplace(file, toml::parse(text, file));
    return parsed;
  }();
  return files.at(name);
}

std::vector<DataView> tables_in(DataView array) {
  std::vector<DataView> tables;
  if (const toml::array* nodes = array.as_array()) {
    for (const toml::node& node : *nodes) tables.emplace_back(node);
  }
  return tables;
}

std::vector<std::string> texts_in(DataView array) {
  std::vector<std::string> texts;
  for (const DataView node : tables_in(array)) texts.push_back(node.value_or(std::string()));
  return texts;
}

std::vector<std::string> keys_in(DataView array) {
  std::vector<std::string> keys = texts_in(array);
  for (std::string& text : keys) text = Pieces(text).key();
  return keys;
}

Keys key_set_of(DataView array) {
  const std::vector<std::string> keys = keys_in(array);
  return {keys.begin(), keys.end()};
}

}  // namespace limno
