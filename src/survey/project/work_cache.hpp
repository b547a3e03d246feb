#pragma once

#include <functional>
#include <optional>
#include <set>

#include "core/files.hpp"

namespace limno {

/// Finished pieces of a run, kept in a hidden folder among its results under a description of all that they depend on.
/// Each is kept as soon as it is done, so that an interrupted run resumes. Deleting the folder costs only time.
class WorkCache {
 public:
  /// `staging` is that of the results, and must outlive it.
  WorkCache(const Path& results, Staging& staging);

  /// The folder of a piece, if it is there and none of its files has been touched.
  std::optional<Path> find(const std::string& description);
  /// An empty folder in which to make a piece, which `keep` then moves into the cache.
  [[nodiscard]] Path start(const std::string& description) const;
  Path keep(const std::string& description);
  /// The piece's one file, which `make` gives if it is not there.
  Path file(const std::string& description, const std::function<std::string()>& make);

  /// The content of that file.
  std::string bytes(const std::string& description, const std::function<std::string()>& make);

  /// A large file is read again only if it has been touched.
  std::string sha256_of(const Path& input);
  /// Makes a piece's file one of the results, without a second copy where the disk allows. Returns where it is staged.
  Path publish(const Path& file, const Path& name);
  /// Deletes the pieces that this run has not used.
  void prune() const;

 private:
  [[nodiscard]] std::string key_of(const std::string& description) const;

  Path folder_;
  Staging* staging_;
  std::string build_;
  std::set<std::string> used_;
};

}  // namespace limno
