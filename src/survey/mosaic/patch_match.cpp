#include "mosaic/patch_match.hpp"

#include <algorithm>
#include <cmath>

namespace limno {

std::optional<PatchMatch> match_patch(ImagePatch patch, const ImagePatch& wider) {
  constexpr float no_score = -2;
  const Eigen::Index side = patch.rows();
  const Eigen::Index shifts = wider.rows() - side + 1;
  patch -= patch.mean();
  const float own = patch.square().sum();
  ImagePatch scores(shifts, shifts);
  for (Eigen::Index y = 0; y < shifts; ++y) {
    for (Eigen::Index x = 0; x < shifts; ++x) {
      const auto part = wider.block(x, y, side, side);
      const float sum = part.sum();
      const float spread =
          std::isnan(sum) ? 0 : own * (part.square().sum() - sum * sum / static_cast<float>(patch.size()));
      scores(x, y) = spread > 0 ? (part * patch).sum() / std::sqrt(spread) : no_score;
    }
  }
  Eigen::Index x = 0;
  Eigen::Index y = 0;
  const float best = scores.maxCoeff(&x, &y);
  if (std::min(x, y) == 0 || std::max(x, y) == shifts - 1 || scores.block(x - 1, y - 1, 3, 3).minCoeff() == no_score)
    return std::nullopt;
  const auto vertex = [&](Eigen::Index at, float before, float after) {
    return static_cast<double>(at) - static_cast<double>(shifts - 1) / 2 +
           (before - after) / (2 * (before + after - 2 * best) - 1e-9);
  };
  PatchMatch match{
      .shift = {vertex(x, scores(x - 1, y), scores(x + 1, y)), vertex(y, scores(x, y - 1), scores(x, y + 1))},
      .correlation = best};
  const Eigen::Index left = std::max<Eigen::Index>(0, x - 2);
  const Eigen::Index top = std::max<Eigen::Index>(0, y - 2);
  scores.block(left, top, std::min(shifts, x + 3) - left, std::min(shifts, y + 3) - top) = no_score;
  match.runner_up = scores.maxCoeff();
  return match;
}

}  // namespace limno
