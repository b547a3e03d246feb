// XML as a table: the element that repeats most is a row, and the texts and attributes in and around it are its cells.
#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "sheets/markup.hpp"

namespace limno {
namespace {

using ByName = std::map<std::string_view, std::vector<const xmlNode*>>;

ByName children_by_name(const xmlNode& element) {
  ByName children;
  for (const xmlNode* child : children_of(element)) children[name_of(*child)].push_back(child);
  return children;
}

/// Counts the elements that have a namesake beside them and hold more than one value.
void count_repeats(const xmlNode& element, std::map<std::string_view, std::size_t>& counts) {
  for (const auto& [name, children] : children_by_name(element)) {
    for (const xmlNode* child : children) {
      if (children.size() > 1 && (child->properties != nullptr || !children_of(*child).empty())) ++counts[name];
      count_repeats(*child, counts);
    }
  }
}

class Flattener {
 public:
  Flattener(std::string_view row_name, std::string source) : row_name_(row_name), source_(std::move(source)) {}

  /// Adds the rows within an element. Each gets the `shared` cells, and with `inherits` those of the elements around
  /// it.
  void add_rows(const xmlNode& element, std::vector<std::string> shared, bool inherits) {
    if (name_of(element) == row_name_) {
      add_cells(element, std::string(row_name_), true, shared);
      require_cells_within_limit((sheet_.records.size() + 1) * columns_.size(), source_);
      sheet_.records.push_back({static_cast<std::size_t>(std::max(1L, xmlGetLineNo(&element))), std::move(shared)});
      return;
    }
    if (!holds_rows(element)) return;
    if (inherits) add_cells(element, std::string(name_of(element)), false, shared);
    for (const xmlNode* child : children_of(element)) add_rows(*child, shared, inherits);
  }

  /// A column goes by its own name, or where that is taken, by its parent's too. A row's own columns come first.
  Sheet take() {
    std::map<std::string, std::size_t> namesakes;
    sheet_.header.resize(columns_.size());
    for (const bool of_row : {true, false}) {
      for (const auto& [path, column] : columns_) namesakes[column.name] += column.is_of_row == of_row ? 1 : 0;
      for (const auto& [path, column] : columns_) {
        if (column.is_of_row == of_row)
          sheet_.header[column.number] = namesakes[column.name] == 1 ? column.name : column.parent + "/" + column.name;
      }
    }
    for (Record& record : sheet_.records) record.cells.resize(columns_.size());
    return std::move(sheet_);
  }

 private:
  struct Column {
    std::size_t number = 0;
    std::string name;
    std::string parent;
    bool is_of_row = false;
  };

  [[nodiscard]] bool holds_rows(const xmlNode& element) const {
    return std::ranges::any_of(
        children_of(element), [&](const xmlNode* child) { return name_of(*child) == row_name_ || holds_rows(*child); });
  }

  void add_cells(const xmlNode& element, const std::string& path, bool is_of_row, std::vector<std::string>& cells) {
    const auto set = [&](const std::string& key, std::string_view name, const xmlNode& parent,
                         const std::string& text) {
      const Column fresh{columns_.size(), std::string(name), parent.name ? std::string(name_of(parent)) : "",
                         is_of_row};
      const std::size_t number = columns_.try_emplace(key, fresh).first->second.number;
      require_columns_within_limit(columns_.size(), source_);
      cells.resize(std::max(cells.size(), number + 1));
      cells[number] = text;
    };
    for (const auto& [name, value] : attributes_of(element))
      set(fmt::format("{}@{}", path, name), name, element, value);
    const std::vector<const xmlNode*> children = children_of(element);
    if (children.empty() && element.children) set(path, name_of(element), *element.parent, text_of(element));
    std::map<std::string_view, std::size_t> seen;
    const ByName namesakes = children_by_name(element);
    for (const xmlNode* child : children) {
      const std::string_view name = name_of(*child);
      // Around a row, a list is about other rows.
      if (!is_of_row && (name == row_name_ || namesakes.at(name).size() > 1 || holds_rows(*child))) continue;
      add_cells(*child, fmt::format("{}/{}{}", path, name, ++seen[name]), is_of_row, cells);
    }
  }

  std::string_view row_name_;
  std::string source_;
  std::map<std::string, Column> columns_;
  Sheet sheet_{.format = "XML"};
};

/// Solinst's columns are ch1, ch2 and so on, and <Ch1_data_header> says what the first holds.
void name_solinst_channels(const xmlNode& root, std::vector<std::string>& header) {
  for (std::string& name : header) {
    if (!name.starts_with("ch")) continue;
    for (const xmlNode* channel : elements_named(root, fmt::format("Ch{}_data_header", name.substr(2)))) {
      const auto identification = elements_named(*channel, "Identification");
      const auto unit = elements_named(*channel, "Unit");
      if (!identification.empty() && !unit.empty())
        name = fmt::format("{} ({})", text_of(*identification.front()), text_of(*unit.front()));
    }
  }
}

std::vector<Sheet> read_excel_xml(const xmlNode& root, const std::string& source) {
  std::vector<Sheet> sheets;
  for (const xmlNode* worksheet : elements_named(root, "Worksheet")) {
    Sheet& sheet = sheets.emplace_back(read_grid(*worksheet, FileFormat::xml, source));
    for (const auto& [attribute, value] : attributes_of(*worksheet)) {
      if (attribute == "Name") sheet.name = value;
    }
    sheet.format = fmt::format("XML workbook, sheet \"{}\"", sheet.name);
  }
  return sheets;
}

}  // namespace

std::vector<Sheet> read_xml(const Path& path, const std::string& encoding) {
  const Document document = read_document(path, encoding, FileFormat::xml);
  const xmlNode& root = *xmlDocGetRootElement(document.get());
  if (name_of(root) == "Workbook") return read_excel_xml(root, path.string());
  std::map<std::string_view, std::size_t> counts;
  count_repeats(root, counts);
  if (counts.empty())
    fail_at(Code::bad_layout, path.string(), "no element of this XML repeats, so it has no rows. Export it as CSV");
  Flattener flattener(std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first,
                      path.string());
  const bool is_solinst = name_of(root) == "Body_xle";
  flattener.add_rows(root, {}, !is_solinst);
  Sheet sheet = flattener.take();
  if (is_solinst) name_solinst_channels(root, sheet.header);
  return {std::move(sheet)};
}

}  // namespace limno
