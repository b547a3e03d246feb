#include "project/work_cache.hpp"

#include "core/error.hpp"
#include "core/platform.hpp"
#include "core/sha256.hpp"

namespace limno {
namespace {

namespace fs = std::filesystem;

constexpr const char* listing_name = "listing";
constexpr std::uintmax_t max_listing_mb = 1;
constexpr std::size_t key_length = 32;

std::string size_and_age(const Path& file) {
  std::error_code ignored;
  return fmt::format("{} {}", fs::file_size(file, ignored),
                     fs::last_write_time(file, ignored).time_since_epoch().count());
}

std::string listing_of(const Path& folder) {
  std::error_code ignored;
  std::set<Path> files(fs::directory_iterator(folder, ignored), {});
  files.erase(folder / listing_name);
  std::string listing;
  for (const Path& file : files) listing += fmt::format("{} {}\n", file.filename().string(), size_and_age(file));
  return listing;
}

}  // namespace

WorkCache::WorkCache(const Path& results, Staging& staging)
    : folder_(results / ".limno-cache"), staging_(&staging), build_(platform::build_id()) {}

std::string WorkCache::key_of(const std::string& description) const {
  return sha256(build_ + description).substr(0, key_length);
}

std::optional<Path> WorkCache::find(const std::string& description) {
  const std::string key = key_of(description);
  used_.insert(key);
  Path piece = folder_ / key;
  if (!fs::exists(piece / listing_name)) return std::nullopt;
  if (read_file(piece / listing_name, max_listing_mb) != listing_of(piece)) return std::nullopt;
  return piece;
}

Path WorkCache::start(const std::string& description) const {
  return staging_->scratch(Path("pieces") / key_of(description) / listing_name).parent_path();
}

Path WorkCache::keep(const std::string& description) {
  const Path made = start(description);
  const std::string key = key_of(description);
  used_.insert(key);
  Path piece = folder_ / key;
  for (const fs::directory_entry& file : fs::directory_iterator(made)) flush_to_disk(file);
  write_file(made / listing_name, listing_of(made));
  fs::create_directories(folder_);
  fs::remove_all(piece);
  fs::rename(made, piece);
  return piece;
}

Path WorkCache::file(const std::string& description, const std::function<std::string()>& make) {
  constexpr const char* name = "bytes";
  if (const auto piece = find(description)) return *piece / name;
  write_file(start(description) / name, make());
  return keep(description) / name;
}

std::string WorkCache::bytes(const std::string& description, const std::function<std::string()>& make) {
  constexpr std::uintmax_t max_piece_mb = 2000;
  return read_file(file(description, make), max_piece_mb);
}

std::string WorkCache::sha256_of(const Path& input) {
  constexpr std::uintmax_t bytes_worth_keeping = 20'000'000;
  const std::optional<std::string> stamp = platform::change_stamp(input);
  if (!stamp || fs::file_size(input) < bytes_worth_keeping) return sha256_of_file(input);
  return bytes(fmt::format("file {} {}", fs::absolute(input).string(), *stamp), [&] { return sha256_of_file(input); });
}

Path WorkCache::publish(const Path& file, const Path& name) {
  Path staged = staging_->add(name);
  std::error_code cannot_link;
  fs::create_hard_link(file, staged, cannot_link);
  if (cannot_link) fs::copy_file(file, staged);
  return staged;
}

void WorkCache::prune() const {
  std::error_code ignored;
  for (const Path& piece : std::vector<Path>(fs::directory_iterator(folder_, ignored), {})) {
    if (!used_.contains(piece.filename())) fs::remove_all(piece, ignored);
  }
}

}  // namespace limno
