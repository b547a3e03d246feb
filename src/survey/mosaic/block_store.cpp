#include "mosaic/block_store.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "masks/morphology.hpp"

namespace limno {
namespace {

/// A block that glint fills has no sparkle of its own, but lies among blocks that have. So each takes a share of the
/// mean around it.
std::vector<PixelBlock> with_sparkle_spread(std::vector<PixelBlock> blocks, Window grid) {
  constexpr int reach = 3;
  constexpr float own_share = 0.4F;
  std::vector<float> around(blocks.size());
  std::ranges::transform(blocks, around.begin(), &PixelBlock::excess);
  around = box_mean(std::move(around), grid, reach);
  const std::vector<float> seen = box_mean(std::vector(blocks.size(), 1.0F), grid, reach);
  for (std::size_t i = 0; i < blocks.size(); ++i)
    blocks[i].excess = std::lerp(around[i] / seen[i], blocks[i].excess, own_share);
  return blocks;
}

}  // namespace

CaptureBlocks::CaptureBlocks(const Capture& capture, int side, std::shared_ptr<const PixelBlock> blocks)
    : capture_(&capture), side_(side), blocks_(std::move(blocks)), starts_{0} {
  for (const RawFrame& frame : capture.frames)
    starts_.push_back(starts_.back() + blocks_of(frame.lens.frame, side).size());
}

std::optional<PixelBlock> CaptureBlocks::along(std::size_t band, Point ray) const {
  const Lens& lens = capture_->frames[band].lens;
  const std::optional<Point> pixel = lens.pixel_of(ray);
  if (!pixel) return std::nullopt;
  const int width = (lens.frame.width + side_ - 1) / side_;
  const int height = (lens.frame.height + side_ - 1) / side_;
  const auto x = static_cast<float>(std::clamp((pixel->x + 0.5) / side_ - 0.5, 0.0, width - 1.0));
  const auto y = static_cast<float>(std::clamp((pixel->y + 0.5) / side_ - 0.5, 0.0, height - 1.0));
  const auto column = static_cast<int>(x);
  const auto row = static_cast<int>(y);
  const PixelBlock* corner = blocks_.get() + starts_[band] + Window{0, 0, width, height}.index(column, row);
  const int right = column + 1 < width ? 1 : 0;
  const int down = row + 1 < height ? width : 0;
  const auto mix = [](PixelBlock one, PixelBlock other, float share) {
    return PixelBlock{one.level + share * (other.level - one.level), one.excess + share * (other.excess - one.excess)};
  };
  const float across = x - static_cast<float>(column);
  return mix(mix(corner[0], corner[right], across), mix(corner[down], corner[down + right], across),
             y - static_cast<float>(row));
}

BlockStore::BlockStore(Path beside, const std::vector<Capture>& captures, int side)
    : beside_(std::move(beside)), side_(side), file_(beside_) {
  if (!file_.is_open()) fail_to_write(beside_);
  for (const Capture& capture : captures) slot_blocks_ = std::max(slot_blocks_, count_of(capture));
}

std::size_t BlockStore::count_of(const Capture& capture) const {
  std::size_t count = 0;
  for (const RawFrame& frame : capture.frames) count += blocks_of(frame.lens.frame, side_).size();
  return count;
}

void BlockStore::put(std::size_t slot, const Capture& capture) const {
  std::vector<PixelBlock> blocks;
  for (const RawFrame& frame : capture.frames)
    blocks.append_range(
        with_sparkle_spread(summarise_blocks(frame, read_counts(frame), side_), blocks_of(frame.lens.frame, side_)));
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(blocks.data()),
                        blocks.size() * sizeof(PixelBlock));  // NOLINT(*-reinterpret-cast)
  if (!file_.write(bytes, slot * slot_blocks_ * sizeof(PixelBlock))) fail_to_write(beside_);
}

CaptureBlocks BlockStore::get(std::size_t slot, const Capture& capture) const {
  const auto blocks = file_.map(slot * slot_blocks_ * sizeof(PixelBlock), count_of(capture) * sizeof(PixelBlock));
  if (!blocks) fail_to_write(beside_);
  return {capture, side_, std::static_pointer_cast<const PixelBlock>(blocks)};
}

}  // namespace limno
