#pragma once

#include "core/platform.hpp"
#include "frames/blocks.hpp"
#include "frames/card.hpp"

namespace limno {

/// One capture's blocks, band after band.
class CaptureBlocks {
 public:
  CaptureBlocks(const Capture& capture, int side, std::shared_ptr<const PixelBlock> blocks);

  /// Interpolated between the blocks. Nothing off the band's frame.
  [[nodiscard]] std::optional<PixelBlock> along(std::size_t band, Point ray) const;

 private:
  const Capture* capture_;
  int side_;
  std::shared_ptr<const PixelBlock> blocks_;
  /// Where each band's blocks start.
  std::vector<std::size_t> starts_;
};

/// Keeps the blocks of a flight in a working file, so that each frame is read once and memory does not grow with them.
class BlockStore {
 public:
  /// The file is on the same disk as `beside`. `side` is in pixels.
  BlockStore(Path beside, const std::vector<Capture>& captures, int side);

  /// Each of these two may be called from any thread. The first reads the capture's frames.
  void put(std::size_t slot, const Capture& capture) const;
  [[nodiscard]] CaptureBlocks get(std::size_t slot, const Capture& capture) const;

 private:
  [[nodiscard]] std::size_t count_of(const Capture& capture) const;

  Path beside_;
  int side_;
  std::size_t slot_blocks_ = 0;
  platform::ScratchFile file_;
};

}  // namespace limno
