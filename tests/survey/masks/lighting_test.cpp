#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "core/statistics.hpp"
#include "simulate/optics.hpp"
#include "support/check.hpp"
#include "support/masked.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

constexpr std::array<double, 6> half_metre_grid{380'000, 0.5, 0, 2'132'000, 0, -0.5};

using Field = std::function<double(int, int, int)>;

/// 160 m by 120 m, with 2% of noise.
TestImage noisy(const Field& field) {
  const auto value = [=](int x, int y, int band) {
    return field(x, y, band) * (0.965 + 0.07 * chance(5 * x + band, y));
  };
  return {.width = 320, .height = 240, .value = value, .transform = half_metre_grid};
}

double with_sediment(double mg_l, int band) {
  return water_reflectance({15, mg_l, 0.8}).at(static_cast<std::size_t>(band));
}

/// Water that grows twice as turbid from top to bottom.
double lake(int /*x*/, int y, int band) { return with_sediment(6 * std::exp2(y / 240.0), band); }

/// The error that 99% of the squares of 2 m are within, as a share of the truth in one band.
double error_of(const Masked& masked, const Field& truth, int band) {
  std::vector<double> errors;
  for (const Window square : cut_up(masked.patch.window, 4, 4)) {
    double sum = 0;
    for (const auto [x, y] : lattice_within(square, 1))
      sum += masked.value(x, y, static_cast<std::size_t>(band)) / truth(x, y, band);
    errors.push_back(std::abs(sum / 16 - 1));
  }
  return quantile(errors, 0.99);
}

auto count_of(const Masked& masked, Flags flag) {
  return std::ranges::count_if(masked.patch.flags, [=](Flags one) { return (one & flag) != 0; });
}

}  // namespace

TEST_CASE("a step in the lighting is removed at any angle, sharp or blended, and the water's gradient stays",
          "[masks]") {
  const double angle = GENERATE(0.0, 0.2, 0.8, 1.57, 2.5);
  const double blend_pixels = GENERATE(0.1, 8.0);
  const double gain = GENERATE(0.75, 1.15);
  INFO(angle << " " << blend_pixels << " " << gain);
  const Masked masked(noisy([=](int x, int y, int band) {
    const double past = (x - 160) * std::cos(angle) + (y - 120) * std::sin(angle) - 41;
    return lake(x, y, band) * std::lerp(1.0, gain, std::clamp(0.5 + past / blend_pixels, 0.0, 1.0));
  }));
  CHECK(count_of(masked, flag::masked) == 0);
  CHECK(error_of(masked, lake, 1) < std::abs(gain - 1) / 3);
}

TEST_CASE("a corrected pixel is the same in any window, and a step that is kept is warned of", "[masks]") {
  const TestImage image =
      noisy([](int x, int y, int band) { return (lake(x, y, band) + x / 30'000.0) * (x > 201 ? 1.5 : 1); });
  const Masked masked(image);
  CHECK(masked.scene.warnings().empty());
  CHECK(masked.flags(300, 20) == (flag::relit | flag::deglinted));
  for (const Window window : cut_up(masked.patch.window, 67, 51)) {
    const Patch part = masked.reader.read(window);
    CHECK(std::ranges::all_of(lattice_within(window, 1), [&](Pixel at) {
      return part.reflectance[window.index(at.column, at.row), 2] == masked.value(at.column, at.row, 2);
    }));
  }
  const Masked kept(image, {.lighting = Correcting::keep});
  CHECK(count_of(kept, flag::relit | flag::deglinted) == 0);
  CHECK_THAT(worded(kept.scene.warnings()), ContainsSubstring("times as bright") && ContainsSubstring("`lighting`"));
}

TEST_CASE("seams that all step one way do not add up to a slope", "[masks]") {
  const Masked masked(noisy([](int x, int, int band) { return with_sediment(8, band) * (0.9 + 0.2 * (x % 60) / 60); }));
  CHECK(error_of(masked, [](int, int, int band) { return with_sediment(8, band); }, 1) < 0.12);
}

TEST_CASE("a front, a plume and a bloom are left exactly as they are", "[masks]") {
  const double factor = GENERATE(0.4, 1.3, 2.0, 6.0);
  const auto plume = [](int x, int y) { return std::exp(-std::pow(std::hypot(x - 10, y - 120) / 70, 2)); };
  const std::array<Field, 3> fields{
      [=](int x, int y, int band) { return with_sediment(x + y / 3 > 230 ? 6 * factor : 6, band); },
      [=](int x, int y, int band) { return with_sediment(6 * (1 + std::abs(factor - 1) * plume(x, y)), band); },
      [=](int x, int y, int band) {
        return water_reflectance({15 + 30 * factor * plume(x - 150, y), 6, 0.8}).at(static_cast<std::size_t>(band));
      }};
  for (std::size_t kind = 0; kind < fields.size(); ++kind) {
    INFO(factor << " " << kind);
    CHECK(count_of(Masked(noisy(fields.at(kind))), ~Flags()) == 0);
  }
}

TEST_CASE("a dense bloom is as flat in near-infrared as glint, and is left alone", "[masks]") {
  constexpr Spectrum added{0.002, 0.02, 0.004, 0.025, 0.02};
  const Masked masked(noisy([&](int x, int y, int band) {
    return lake(x, y, band) +
           added.at(static_cast<std::size_t>(band)) * std::exp(-std::pow(std::hypot(x - 160, y - 150) / 80, 2));
  }));
  CHECK(count_of(masked, flag::deglinted) == 0);
}

TEST_CASE("broad glint and reflected sky are removed, and what is too bright for that is masked", "[masks]") {
  const auto glinted = [](double most, double exponent) {
    return Masked(noisy([=](int x, int y, int band) {
      const double share = std::pow(840 / five_bands.at(static_cast<std::size_t>(band)), exponent);
      return lake(x, y, band) + most * share * std::exp(-std::pow((x - 320) / 90.0, 2));
    }));
  };
  for (const double exponent : {0.0, 1.5}) {
    INFO(exponent);
    const Masked masked = glinted(0.01, exponent);
    CHECK(count_of(masked, flag::masked) == 0);
    CHECK(error_of(masked, lake, 0) < 0.35);
    CHECK(error_of(masked, lake, 2) < 0.1);
  }
  const Masked bright = glinted(0.06, 0);
  CHECK((bright.flags(315, 100) == flag::glint && (bright.flags(100, 100) & flag::masked) == 0));
}

TEST_CASE("a cloud's shadow is masked, and clear water against a sunlit shore is not", "[masks]") {
  constexpr std::array skylight{0.45, 0.35, 0.3, 0.28, 0.28};
  const auto darkened = [&](bool reaches_land, int centre_x, double thinness = 0) {
    return Masked(noisy([=](int x, int y, int band) {
      const double sun = std::clamp((std::hypot(x - centre_x, y - 120) - 60) / 20, thinness, 1.0);
      const double light =
          x < 40 && !reaches_land ? 1 : std::lerp(skylight.at(static_cast<std::size_t>(band)), 1.0, sun);
      return light * (x < 40 ? leaf(band) : with_sediment(8, band));
    }));
  };
  for (const int centre_x : {60, 200}) {
    INFO(centre_x);
    const Masked masked = darkened(true, centre_x);
    CHECK((masked.flags(centre_x + 20, 120) & (flag::cloud_shadow | flag::shadow)) != 0);
    CHECK((masked.flags(centre_x, 120 + 72) & (flag::cloud_shadow | flag::shadow)) != 0);
    CHECK(masked.flags(centre_x, 5) == 0);
  }
  CHECK(count_of(darkened(true, 40, 0.5), flag::cloud_shadow) > 3000);
  CHECK(count_of(darkened(false, 40, 0.5), flag::cloud_shadow) == 0);
}

TEST_CASE("neither clear water along a bare bank nor the deep water within a pale rim is a cloud's shadow", "[masks]") {
  constexpr Spectrum bank{0.085, 0.13, 0.17, 0.22, 0.26};
  const auto cloud_in = [&](const std::function<Spectrum(int, double)>& lake_at) {
    return count_of(Masked(noisy([&](int x, int y, int band) {
                      const double offshore_m = std::min({x - 30, 290 - x, y - 30, 210 - y}) / 2.0;
                      if (offshore_m < -4) return leaf(band);
                      return (offshore_m < 0 ? bank : lake_at(x, offshore_m)).at(static_cast<std::size_t>(band));
                    })),
                    flag::cloud_shadow);
  };
  CHECK(cloud_in([](int x, double) { return water_reflectance({15, x < 220 ? 12.0 : 5.0, 0.8}); }) == 0);
  CHECK(cloud_in([&](int, double m) { return shallow_reflectance({15, 6, 0.8}, 0.1 * m, bank); }) == 0);
}

TEST_CASE("a bottom that shows along the shore is masked, and sediment or algae along it are not", "[masks]") {
  const auto along_shore = [](const std::function<Spectrum(double)>& at_metres) {
    return Masked(noisy([=](int x, int, int band) {
      return x < 40 ? leaf(band) : at_metres((x - 39) / 2.0).at(static_cast<std::size_t>(band));
    }));
  };
  const Masked sandy =
      along_shore([](double m) { return shallow_reflectance({15, 6, 0.8}, 0.15 * m, {0.14, 0.22, 0.27, 0.31, 0.34}); });
  CHECK((sandy.flags(46, 100) == flag::shallow && sandy.flags(54, 100) == flag::shallow && sandy.flags(100, 100) == 0));
  CHECK(count_of(along_shore([](double m) { return water_reflectance({15, 6 + 20 * std::exp(-m / 8), 0.8}); }),
                 flag::shallow) == 0);
  CHECK(count_of(along_shore([](double m) { return water_reflectance({15 + 150 * std::exp(-m / 8), 6, 0.8}); }),
                 flag::shallow) == 0);
}

TEST_CASE("overlapping strips are levelled band by band and blended, and a plume across them survives", "[masks]") {
  const Folder folder;
  const auto truth = [](int x, int y, int band) {
    return with_sediment(6 + 12 * std::exp(-std::pow(std::hypot(x - 150, y - 60) / 50, 2)), band);
  };
  for (const int left : {0, 110, 220}) {
    const auto value = [=](int x, int y, int band) -> double {
      // The strips' edges are slanted, as those of a real flight line are.
      if (x < y / 10 || x > 147 + y / 10) return NAN;
      return truth(left + x, y, band) * (left == 110 ? 1.1 + 0.05 * band : 1);
    };
    write_image(
        folder / fmt::format("strips/{}.tif", left),
        {.width = 160, .height = 120, .value = value, .transform = {380'000 + left / 2.0, 0.5, 0, 2'132'000, 0, -0.5}});
  }
  for (const Correcting lighting : {Correcting::correct, Correcting::keep}) {
    const Image image(folder / "strips", {}, {.lighting = lighting});
    const Window line{20, 60, 340, 1};
    const Matrix values = image.read(line, image.spectral_bands());
    double largest_error = 0;
    double largest_jump = 0;
    const auto ratio = [&](int x) { return values[line.index(x, 60), 4] / truth(x, 60, 4); };
    for (int x = 21; x < 360; ++x) {
      largest_error = std::max(largest_error, std::abs(ratio(x) - 1));
      largest_jump = std::max(largest_jump, std::abs(ratio(x) - ratio(x - 1)));
    }
    CHECK_THAT(largest_error, WithinAbs(lighting == Correcting::keep ? 0.3 : 0, 0.01));
    CHECK(largest_jump < 0.05);
  }
}

}  // namespace limno
