#pragma once

#include <libxml/tree.h>

#include <memory>
#include <span>

#include "sheets/readers.hpp"

namespace limno {

// HTML and XML documents, through libxml2. Nothing outside the file is fetched.

using Document = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;

Document read_document(const Path& path, const std::string& encoding, FileFormat format);

std::string_view name_of(const xmlNode& element);
std::vector<const xmlNode*> children_of(const xmlNode& element);
/// The elements of that name within `element`, but not those within them or within an element named `barrier`.
std::vector<const xmlNode*> elements_named(const xmlNode& element, std::string_view name,
                                           std::string_view barrier = "");
/// All the text within it, with each run of white space as one space.
std::string text_of(const xmlNode& element);
/// Each attribute's name and value.
std::vector<std::pair<std::string, std::string>> attributes_of(const xmlNode& element);

/// A table of HTML, or of Excel's XML. Both have rows of cells that may span others.
Sheet read_grid(const xmlNode& table, FileFormat format, const std::string& source);

}  // namespace limno
