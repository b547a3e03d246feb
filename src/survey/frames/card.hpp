#pragma once

#include <span>

#include "core/job.hpp"
#include "frames/frame.hpp"

namespace limno {

inline constexpr std::size_t max_card_frames = 200'000;

/// The frames of one shot, in order of wavelength.
struct Capture {
  /// The first frame's file name, without its band.
  std::string name;
  std::vector<RawFrame> frames;

  [[nodiscard]] const RawFrame& first() const { return frames.front(); }
  [[nodiscard]] std::vector<double> wavelengths_nm() const;
};

struct LeftOutFrames {
  std::string name;
  std::string reason;
  /// It is a fault that costs a capture, and not a shot or file that was never meant for the mosaic.
  bool is_fault = false;
};

/// The whole captures in some folders, in order of time.
struct Card {
  std::vector<Capture> captures;
  std::vector<LeftOutFrames> left_out;
};

/// The TIFF files in and below some folders, in order of name.
std::vector<Path> frame_files(std::span<const Path> folders);

/// Whether a folder holds a camera's raw frames, and not a stitcher's products.
bool is_card(const Path& folder);

/// Reads the tags alone. Fails if there is no whole capture.
Card read_card(std::span<const Path> folders, const Job& job);

}  // namespace limno
