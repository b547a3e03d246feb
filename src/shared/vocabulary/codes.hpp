#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limno {

// The codes by which a lab or an agency says what a result is worth, from data/codes.toml.

/// The gravest comes last.
enum class Standing { measured, above, below, rejected };

/// One set of codes, and the headers of the columns that hold them.
struct CodeScheme;

struct CodeHeader {
  const CodeScheme* scheme = nullptr;
  /// The key of the header's other words, which should be those of the column that the codes are about.
  std::string subject;
  /// A cell that is not listed says nothing.
  bool is_open = false;
  /// The codes are about the whole row.
  bool is_of_sample = false;
};

/// Every way in which a header may be one of codes, best first.
std::vector<CodeHeader> read_code_header(std::string_view text);

/// For a column that has no such header, but holds signs such as <.
CodeHeader header_of_signs();

/// Nothing for a code that the scheme does not list.
std::optional<Standing> read_code(const CodeScheme& scheme, std::string_view cell);

}  // namespace limno
