#pragma once

#include <iosfwd>

#include "core/files.hpp"
#include "core/job.hpp"

namespace limno {

/// `limno pipe`: gives each line of line protocol on standard input back at once, with its flags and grade, until the
/// input ends. A line that is not a reading goes back as it came. `config` may be empty.
void pipe_lines(std::ostream& output, const Path& config, const Job& job);

}  // namespace limno
