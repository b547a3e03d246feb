#pragma once

#include <string>

#include "monitor/log_commands.hpp"
#include "support/folder.hpp"

namespace limno {

/// An invented file that stands for a kind of fault, under tests/cases.
Path case_file(const std::string& name);

/// The cells under a header, separated by spaces.
std::string column(const Table& table, const std::string& header);

/// One parameter or column of every row, as limno writes it, separated by bars.
std::string values_of(const Table& table, const std::string& name);

/// What `limno check` writes. `settings` are the monitor's.
Table checked_file(const Path& path, const LogOptions& options, const std::string& settings = "", const Job& job = {});
Table checked(const std::string& text, const std::string& zone = "UTC", const std::string& settings = "");

}  // namespace limno
