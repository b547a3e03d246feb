#include "sheets/markup.hpp"

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "sheets/text_blocks.hpp"
#include "vocabulary/words.hpp"

namespace limno {
namespace {

/// A document takes some twenty times its size in memory.
constexpr std::uintmax_t max_markup_mb = 100;

void append_text(const xmlNode* first, std::string& text) {
  for (const xmlNode* node = first; node; node = node->next) {
    if (node->type == XML_ELEMENT_NODE) {
      // Neither a line break nor a raised footnote joins the digits on either side.
      if (find_key("br p s", name_of(*node))) text += ' ';
      if (name_of(*node) == "sup") text += '^';
      if (!find_key("Comment annotation", name_of(*node))) append_text(node->children, text);
    }
    if ((node->type != XML_TEXT_NODE && node->type != XML_CDATA_SECTION_NODE) || !node->content) continue;
    for (const char c : std::string_view(reinterpret_cast<const char*>(node->content))) {
      const bool is_space = std::string_view(" \t\r\n").contains(c);
      if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : c;
    }
  }
}

std::string text_from(const xmlNode* first) {
  std::string text;
  append_text(first, text);
  return std::string(trim(text));
}

std::size_t count_in(const xmlNode& element, std::string_view attribute, std::size_t when_absent) {
  for (const auto& [name, value] : attributes_of(element)) {
    const std::optional<double> count = parse_double(value);
    if (name == attribute && count) return static_cast<std::size_t>(std::clamp(*count, 0.0, 1e7));
  }
  return when_absent;
}

/// Where a cell stands in its row, and how many columns and rows it takes.
struct Span {
  std::size_t least_column = 0;
  std::size_t columns = 1;
  std::size_t rows = 1;
};

Span span_of(const xmlNode& cell, FileFormat format) {
  if (format == FileFormat::html)
    return {0, std::max(1UZ, count_in(cell, "colspan", 1)), std::max(1UZ, count_in(cell, "rowspan", 1))};
  return {std::max(1UZ, count_in(cell, "Index", 1)) - 1, count_in(cell, "MergeAcross", 0) + 1,
          count_in(cell, "MergeDown", 0) + 1};
}

}  // namespace

Document read_document(const Path& path, const std::string& encoding, FileFormat format) {
  require_size_under(path, max_markup_mb);
  const std::string text = read_text(path, encoding);
  const auto size = static_cast<int>(text.size());
  xmlResetLastError();
  Document document(
      format == FileFormat::html
          ? htmlReadMemory(text.data(), size, nullptr, "UTF-8",
                           HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC)
          : xmlReadMemory(
                text.data(), size, nullptr, "UTF-8",
                XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC | XML_PARSE_BIG_LINES),
      xmlFreeDoc);
  // The HTML parser gives what it has read when it stops at one of its limits.
  const xmlError* error = xmlGetLastError();
  if (!document || !xmlDocGetRootElement(document.get()) || (error && error->level == XML_ERR_FATAL))
    fail_at(Code::damaged_file, fmt::format("{}, line {}", path.string(), error ? error->line : 1),
            "the markup is broken ({}). Export the file again",
            error && error->message ? trim(error->message) : "it is empty");
  return document;
}

std::string_view name_of(const xmlNode& element) { return reinterpret_cast<const char*>(element.name); }

std::vector<const xmlNode*> children_of(const xmlNode& element) {
  std::vector<const xmlNode*> children;
  for (const xmlNode* node = element.children; node; node = node->next) {
    if (node->type == XML_ELEMENT_NODE) children.push_back(node);
  }
  return children;
}

std::vector<const xmlNode*> elements_named(const xmlNode& element, std::string_view name, std::string_view barrier) {
  std::vector<const xmlNode*> found;
  for (const xmlNode* child : children_of(element)) {
    if (name_of(*child) == name) found.push_back(child);
    if (name_of(*child) != name && name_of(*child) != barrier)
      found.append_range(elements_named(*child, name, barrier));
  }
  return found;
}

std::string text_of(const xmlNode& element) { return text_from(element.children); }

std::vector<std::pair<std::string, std::string>> attributes_of(const xmlNode& element) {
  std::vector<std::pair<std::string, std::string>> attributes;
  for (const xmlAttr* attribute = element.properties; attribute; attribute = attribute->next)
    attributes.emplace_back(reinterpret_cast<const char*>(attribute->name), text_from(attribute->children));
  return attributes;
}

Sheet read_grid(const xmlNode& table, FileFormat format, const std::string& source) {
  Sheet sheet{.line_name = "row"};
  std::vector<Merge> merges;
  // For each column, the last row that a cell from above takes.
  std::vector<std::size_t> taken_until;
  std::size_t filled = 0;
  std::size_t line = 0;
  for (const xmlNode* row : elements_named(table, format == FileFormat::html ? "tr" : "Row", "table")) {
    line = std::max(line + 1, count_in(*row, "Index", 0));
    std::vector<std::string> cells;
    std::size_t column = 0;
    for (const xmlNode* cell : children_of(*row)) {
      const Span span = span_of(*cell, format);
      column = std::max(column, span.least_column);
      while (column < taken_until.size() && taken_until[column] >= line) ++column;
      require_compact(sheet.records.size() + 1, std::max(taken_until.size(), column + span.columns), ++filled, source);
      cells.resize(column);
      cells.push_back(text_of(*cell));
      if (span.rows > 1 || span.columns > 1) merges.push_back({column, line, line + span.rows - 1, span.columns});
      taken_until.resize(std::max(taken_until.size(), column + span.columns));
      std::ranges::fill(std::span(taken_until).subspan(column, span.columns), line + span.rows - 1);
      column += span.columns;
    }
    sheet.records.push_back({line, std::move(cells)});
  }
  fill_merged(sheet, merges, source);
  return sheet;
}

std::vector<Sheet> read_html(const Path& path, const std::string& encoding) {
  const Document document = read_document(path, encoding, FileFormat::html);
  std::vector<const xmlNode*> tables = elements_named(*xmlDocGetRootElement(document.get()), "table");
  std::vector<Sheet> sheets;
  for (std::size_t t = 0; t < tables.size(); ++t) {
    // A table that holds others only lays out the page.
    const std::vector<const xmlNode*> inner = elements_named(*tables[t], "table");
    tables.append_range(inner);
    if (!inner.empty()) continue;
    sheets.push_back(read_grid(*tables[t], FileFormat::html, path.string()));
    sheets.back().name = std::to_string(sheets.size());
    sheets.back().format = fmt::format("HTML, table {}", sheets.size());
  }
  return sheets;
}

}  // namespace limno
