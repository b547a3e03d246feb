#include "mosaic/band_alignment.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "frames/blocks.hpp"
#include "mosaic/patch_match.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

constexpr int patch_side = 64;
constexpr int furthest_shift = 12;
constexpr int patches_across = 7;
constexpr int patches_down = 5;
constexpr double least_correlation = 0.3;
constexpr std::size_t fewest_matches = 4;

/// The strength of the edges around a ray, which bands share even where their contrast is reversed. It is empty if part
/// is off the frame. `step` is a pixel's width as a ray.
ImagePatch edges_around(const Lens& lens, const Counts& counts, Point centre, double step, int side) {
  ImagePatch values(side + 2, side + 2);
  for (int y = 0; y < values.cols(); ++y) {
    for (int x = 0; x < values.rows(); ++x) {
      const auto pixel = lens.pixel_of({centre.x + (x - side / 2.0) * step, centre.y + (y - side / 2.0) * step});
      if (!pixel) return {};
      const int column = std::min(static_cast<int>(pixel->x), counts.window.width - 2);
      const int row = std::min(static_cast<int>(pixel->y), counts.window.height - 2);
      const auto along = [&](int line) {
        return std::lerp(counts.values[counts.window.index(column, line)],
                         counts.values[counts.window.index(column + 1, line)], pixel->x - column);
      };
      values(x, y) = static_cast<float>(std::lerp(along(row), along(row + 1), pixel->y - row));
    }
  }
  const ImagePatch across = values.block(2, 1, side, side) - values.block(0, 1, side, side);
  const ImagePatch down = values.block(1, 2, side, side) - values.block(1, 0, side, side);
  return (across.square() + down.square()).sqrt().sqrt();
}

/// What the reference shows along `ray`, the band shows along `ray` + `shift`.
struct EdgeMatch {
  Point ray;
  Point shift;
};

std::vector<EdgeMatch> match_bands(const Capture& capture, std::size_t band, std::size_t reference) {
  const RawFrame& own = capture.frames[band];
  const RawFrame& other = capture.frames[reference];
  const Counts own_counts = read_counts(own);
  const Counts other_counts = read_counts(other);
  const double step = 1 / other.lens.focal.x;
  const Point view = other.lens.half_view();
  std::vector<std::optional<EdgeMatch>> found(std::size_t{patches_across} * patches_down);
  parallel_for(found.size(), [&](std::size_t i) {
    const Pixel at = Window{0, 0, patches_across, patches_down}.pixel_at(i);
    const Point ray{view.x * ((2.0 * at.column + 1) / patches_across - 1),
                    view.y * ((2.0 * at.row + 1) / patches_down - 1)};
    const ImagePatch patch = edges_around(other.lens, other_counts, ray, step, patch_side);
    const ImagePatch wider = edges_around(own.lens, own_counts, ray, step, patch_side + 2 * furthest_shift);
    if (patch.size() == 0 || wider.size() == 0) return;
    const auto fit = match_patch(patch, wider);
    if (fit && fit->correlation >= least_correlation)
      found[i] = EdgeMatch{ray, {fit->shift.x * step, fit->shift.y * step}};
  });
  std::vector<EdgeMatch> matches;
  for (const std::optional<EdgeMatch>& match : found) {
    if (match) matches.push_back(*match);
  }
  return matches;
}

/// An affine map, by reweighted least squares from the median shift. It stays near a shift where the matches lie
/// together.
Matrix3 fit_shifts(const std::vector<EdgeMatch>& matches, double step) {
  constexpr int rounds = 8;
  constexpr double slope_prior = 0.01;
  std::vector<double> across;
  std::vector<double> down;
  for (const EdgeMatch& match : matches) {
    across.push_back(match.shift.x);
    down.push_back(match.shift.y);
  }
  Eigen::Matrix<double, 3, 2> affine = Eigen::Matrix<double, 3, 2>::Zero();
  affine.row(2) << quantile(across, 0.5), quantile(down, 0.5);
  for (int round = 0; round < rounds; ++round) {
    Eigen::Matrix3d normal = Eigen::Vector3d(slope_prior, slope_prior, 0).asDiagonal();
    Eigen::Matrix<double, 3, 2> sums = Eigen::Matrix<double, 3, 2>::Zero();
    for (const auto& [ray, shift] : matches) {
      const Eigen::Vector3d place(ray.x, ray.y, 1);
      const Eigen::RowVector2d seen(shift.x, shift.y);
      const double weight = 1 / (1 + (seen - place.transpose() * affine).squaredNorm() / (step * step));
      normal += weight * place * place.transpose();
      sums += weight * place * seen;
    }
    affine = normal.ldlt().solve(sums);
  }
  return {{1 + affine(0, 0), affine(1, 0), affine(2, 0), affine(0, 1), 1 + affine(1, 1), affine(2, 1), 0, 0, 1}};
}

}  // namespace

void align_bands(Capture& capture) {
  const std::vector<double> wavelengths = capture.wavelengths_nm();
  const std::size_t green = nearest_band(wavelengths, 560, {}).value_or(0);
  // On plants, near-infrared has little in common with green, and much with the red edge.
  constexpr double red_edge_ends_nm = 760;
  for (std::size_t band = 0; band < wavelengths.size(); ++band) {
    if (band == green) continue;
    const std::size_t reference = wavelengths[band] > red_edge_ends_nm && band > 0 ? band - 1 : green;
    const std::vector<EdgeMatch> matches = match_bands(capture, band, reference);
    Lens& lens = capture.frames[band].lens;
    if (matches.size() >= fewest_matches) lens.from_ray = lens.from_ray * fit_shifts(matches, 1 / lens.focal.x);
  }
}

std::optional<double> misalignment(const Capture& capture, std::size_t band, std::size_t reference) {
  std::vector<double> distances;
  for (const EdgeMatch& match : match_bands(capture, band, reference))
    distances.push_back(std::hypot(match.shift.x, match.shift.y) * capture.frames[reference].lens.focal.x);
  if (distances.size() < fewest_matches) return std::nullopt;
  return quantile(distances, 0.5);
}

}  // namespace limno
