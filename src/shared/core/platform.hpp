#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

// Every call that differs between operating systems, apart from sockets. A port replaces platform.cpp. A function that
// returns false has left the cause in errno.

namespace limno::platform {

/// Tunes the allocator for large buffers that come and go. For a program's `main`, before any thread starts.
void tune_allocator();

/// Gives freed memory back to the system.
void trim_heap();

/// For a program's `main`, before any thread starts.
void set_environment(const char* name, const std::string& value, bool replaces);

/// Empty where it cannot be told.
std::filesystem::path program_path();

/// The system's list of certificate authorities, if it has one.
std::optional<std::filesystem::path> certificate_authorities();

inline constexpr const char* null_device = "/dev/null";

/// Differs between any two builds of the program or library that holds this code, whichever program loaded it.
std::string build_id();

bool standard_error_is_terminal();

/// Has Ctrl-C, and the system's requests to end, set the flag that is returned. A write to a closed pipe, or past a
/// limit on file size, then fails as it does on a full disk, and does not kill the process.
const std::atomic<bool>& stop_on_signals();

/// Lets Ctrl-C and a request to end kill the process again.
void die_on_signals();

/// Makes a folder with a new name that starts with `prefix`.
std::optional<std::filesystem::path> make_unique_folder(const std::filesystem::path& prefix);

/// Returns once the file's bytes would survive a power cut.
bool sync_file(const std::filesystem::path& path);

/// Lets the disk start on what has been written so far, and does not wait for it.
void start_write_back(std::FILE* file);

/// Changes whenever a file is written or replaced, even if its time of modification is set back.
std::optional<std::string> change_stamp(const std::filesystem::path& path);

/// A file without a name, which therefore goes with the process. Any number of threads may use it.
class ScratchFile {
 public:
  /// It is on the same disk as `beside`.
  explicit ScratchFile(const std::filesystem::path& beside);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] bool write(std::span<const std::uint8_t> bytes, std::uint64_t offset) const;
  [[nodiscard]] bool read(std::span<char> bytes, std::uint64_t offset) const;
  /// A part of it, of which only the pages that are touched take memory, and only while the pointer lives. Null on
  /// failure.
  [[nodiscard]] std::shared_ptr<const void> map(std::uint64_t offset, std::size_t bytes) const;
  /// Frees its space.
  [[nodiscard]] bool clear() const;

 private:
  int descriptor_ = -1;
};

}  // namespace limno::platform
