#pragma once

#include "table/table.hpp"

namespace limno {

/// A column whose cells say what a result is worth: a qualifier, a flag, a medium or a type of sample.
struct CodeColumn : CodeHeader {
  std::size_t column = 0;
};

/// Those that are named so, and those that hold signs such as <. A `subject` is the key of another column's header or a
/// parameter's name. Columns that say nothing, because they are blank or hold numbers of an unknown scheme, are left
/// out.
std::vector<CodeColumn> find_code_columns(const Table& table);

/// Nothing for a blank, and for a code that is not known.
std::optional<Standing> read_code(const Table& table, const Record& record, const CodeColumn& codes);

/// The same, but an unknown code fails where it could be a flag that limno should apply.
Standing require_code(const Table& table, const Record& record, const CodeColumn& codes);

/// Leaves out, and notes, the rows that are blanks, spikes or samples of something other than water.
void skip_rejected_samples(Table& table);

/// From texts such as "K=below".
std::map<std::string, Standing> codes_from(std::span<const std::string> declarations);

}  // namespace limno
