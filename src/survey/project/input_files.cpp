#include "project/input_files.hpp"

#include <algorithm>

namespace limno {

namespace fs = std::filesystem;

InputFiles::InputFiles(const Path& project_file, WorkCache& cache)
    : project_folder_(fs::absolute(project_file).lexically_normal().parent_path()), cache_(&cache) {}

std::string InputFiles::add(const std::vector<Path>& files) {
  std::string hashes;
  for (const Path& file : files) {
    if (file.empty()) continue;
    hashes += add_one(file);
    // While a program holds an SQLite file or a GeoPackage open, its latest changes are in this log.
    const Path log = file.string() + "-wal";
    if (fs::is_regular_file(log) && !fs::is_empty(log)) hashes += add_one(log);
  }
  return hashes;
}

std::string InputFiles::add_one(const Path& file) {
  Path name = fs::absolute(file).lexically_normal().lexically_relative(project_folder_);
  // The report is mailed, and the rest of a path may say more than the sender means to.
  // A hidden folder is limno's own.
  const bool is_elsewhere =
      name.empty() || std::ranges::any_of(name, [](const Path& part) { return part.string().starts_with('.'); });
  if (is_elsewhere) name = file.parent_path().filename() / file.filename();
  InputFile input{name.string(), cache_->sha256_of(file)};
  if (!std::ranges::contains(all_, input)) all_.push_back(input);
  return input.sha256;
}

}  // namespace limno
