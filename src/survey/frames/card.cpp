#include "frames/card.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

namespace fs = std::filesystem;

/// A card may have the same file name in several folders.
std::string short_name(const Path& path) { return (path.parent_path().filename() / path.filename()).string(); }

/// "IMG_0400_1" and "DJI_20240531_0001_MS_G" lose their bands. The P4 numbers every file, so its first stands.
std::string capture_name(const Path& first) {
  const std::string name = short_name(first.parent_path() / first.stem());
  if (const std::size_t band = name.rfind("_MS_"); band != std::string::npos) return name.substr(0, band);
  return first.filename().string().starts_with("IMG_") ? name.substr(0, name.rfind('_')) : name;
}

std::vector<Capture> group_frames(std::vector<RawFrame> frames) {
  std::map<std::string, Capture> by_id;
  for (RawFrame& frame : frames) {
    Capture& capture = by_id[frame.capture_id.empty() ? frame.path.string() : frame.capture_id];
    if (capture.frames.empty()) capture.name = capture_name(frame.path);
    // A card may have been copied twice.
    if (!std::ranges::contains(capture.frames, frame.wavelength_nm, &RawFrame::wavelength_nm))
      capture.frames.push_back(std::move(frame));
  }
  std::vector<Capture> captures;
  for (auto& [id, capture] : by_id) {
    std::ranges::sort(capture.frames, {}, &RawFrame::wavelength_nm);
    captures.push_back(std::move(capture));
  }
  std::ranges::sort(captures, {}, [](const Capture& one) { return std::tie(one.first().time, one.name); });
  return captures;
}

/// The set of bands that has the most frames.
std::vector<double> usual_bands(const std::vector<Capture>& captures) {
  std::map<std::vector<double>, std::size_t> frames;
  for (const Capture& capture : captures) frames[capture.wavelengths_nm()] += capture.frames.size();
  return std::ranges::max_element(frames, {}, [](const auto& one) { return one.second; })->first;
}

}  // namespace

std::vector<double> Capture::wavelengths_nm() const {
  std::vector<double> wavelengths;
  for (const RawFrame& frame : frames) wavelengths.push_back(frame.wavelength_nm);
  return wavelengths;
}

std::vector<Path> frame_files(std::span<const Path> folders) {
  std::set<Path> files;
  for (const Path& folder : folders) {
    require_exists(folder);
    if (!fs::is_directory(folder))
      fail_at(Code::wrong_file, folder.string(), "it is not a folder. Give the folder that holds the frames");
    for (fs::recursive_directory_iterator entry(
             folder, fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink),
         end;
         entry != end; ++entry) {
      // A Mac leaves hidden companions and a bin on every card.
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
        continue;
      }
      if (casefold(entry->path().extension().string()).starts_with(".tif") && entry->is_regular_file())
        files.insert(entry->path());
      if (files.size() > max_card_frames)
        fail_at(Code::over_limit, folder.string(),
                "it has over {} frames, which is the limit. Give one flight's folder", max_card_frames);
    }
  }
  return {files.begin(), files.end()};
}

bool is_card(const Path& folder) {
  constexpr std::size_t files_tried = 20;
  if (!fs::is_directory(folder)) return false;
  const std::vector<Path> files = frame_files({&folder, 1});
  const std::span first = std::span(files).first(std::min(files.size(), files_tried));
  return std::ranges::any_of(first,
                             [](const Path& file) { return attempt([&] { return read_frame(file); }).has_value(); });
}

Card read_card(std::span<const Path> folders, const Job& job) {
  const std::vector<Path> files = frame_files(folders);
  const Progress progress = job.begin("Reading the frames' tags");
  std::vector<std::expected<RawFrame, Message>> read(files.size());
  parallel_for(files.size(), [&](std::size_t i) {
    check_interrupt();
    read[i] = attempt([&] { return read_frame(files[i]); });
  });
  progress(1);

  Card card;
  std::vector<RawFrame> frames;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (read[i]) {
      frames.push_back(std::move(*read[i]));
    } else {
      card.left_out.push_back(
          {short_name(files[i]), read[i].error().worded(), read[i].error().code != Code::wrong_file});
    }
  }
  if (frames.empty()) {
    const std::string example =
        card.left_out.empty() ? ""
                              : fmt::format(". For example {}: {}", card.left_out[0].name, card.left_out[0].reason);
    fail_at(Code::wrong_file, folders.front().string(),
            "it holds no raw frame of a DJI or MicaSense multispectral camera{}", example);
  }
  card.captures = group_frames(std::move(frames));
  const std::vector<double> bands = usual_bands(card.captures);
  std::erase_if(card.captures, [&](const Capture& capture) {
    const std::vector<double> own = capture.wavelengths_nm();
    if (own != bands)
      card.left_out.push_back(
          {capture.name, fmt::format("it has {}, and the others have {}", list_bands(own), list_bands(bands)), true});
    return own != bands;
  });
  return card;
}

}  // namespace limno
