#pragma once

#include <Eigen/Core>
#include <optional>

#include "geo/crs.hpp"

namespace limno {

/// A square of an image, by column and row. NaN is missing.
using ImagePatch = Eigen::ArrayXXf;

struct PatchMatch {
  /// From the centre of the wider patch, in its cells.
  Point shift;
  double correlation = 0;
  /// The best that is reached three or more cells away. Along a straight edge it is as high.
  double runner_up = 0;
};

/// Where `patch` fits best within `wider`, by normalised cross-correlation. Nothing if that is at the edge of the
/// search.
std::optional<PatchMatch> match_patch(ImagePatch patch, const ImagePatch& wider);

}  // namespace limno
