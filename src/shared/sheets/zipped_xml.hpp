#pragma once

#include <libxml/xmlreader.h>

#include <memory>
#include <string>

#include "core/files.hpp"

namespace limno {

/// The opening tags of one XML file within a workbook, in constant memory. A file that is not there has none.
class ZippedXml {
 public:
  ZippedXml(const Path& workbook, const std::string& part);

  /// The next tag's name without its prefix, or nothing at the end. Fails on broken XML.
  std::string_view next();

  [[nodiscard]] bool is_empty() const { return xmlTextReaderIsEmptyElement(reader_.get()) == 1; }
  std::string attribute(std::string_view name);
  /// An attribute that counts rows or columns, and is 1 where it is absent.
  std::size_t count(std::string_view name);
  /// All the text within the element.
  std::string text();

 private:
  [[nodiscard]] std::string_view local_name() const;

  std::string source_;
  std::unique_ptr<xmlTextReader, decltype(&xmlFreeTextReader)> reader_{nullptr, xmlFreeTextReader};
};

}  // namespace limno
