#pragma once

#include "core/time.hpp"
#include "frames/frame_file.hpp"
#include "frames/geometry.hpp"

namespace limno {

/// From counts to radiance, by the maker's formula. It is in W/m²/sr/nm, or else `Frame::is_relative`.
struct Radiometry {
  double black = 0;
  /// Counts from here up are saturated.
  double saturation = 0;
  double scale = 0;
  Point vignette_centre;
  /// Of the powers of the distance from that centre, from the first.
  std::vector<double> vignette;
  /// In its place, each term's coefficient and its powers of x / width and y / height.
  std::vector<std::array<double, 3>> vignette_2d;
  /// DJI gives the correction, and MicaSense the fault.
  bool vignette_multiplies = false;
  /// The rolling shutter's gain for each row.
  double row_gain = 0;

  /// What a count above black is worth at a pixel.
  [[nodiscard]] double gain_at(Point pixel, Window frame) const;
};

/// A reflectance panel in a frame.
struct FramePanel {
  std::vector<Point> corners;
  double reflectance = 0;
};

/// One band of one capture, as its tags describe it.
struct RawFrame {
  Path path;
  std::string camera;
  std::string capture_id;
  double wavelength_nm = 0;
  /// DJI's P4 Multispectral gives only local time, whose zone is taken from the longitude.
  Time time = 0;
  std::optional<Point> degrees;
  double altitude_m = 0;
  std::optional<double> take_off_altitude_m;
  double gps_error_m = 0;

  /// The gimbal's, or without one the light sensor's.
  std::optional<Attitude> attitude;
  bool has_gimbal = false;
  Lens lens;

  Radiometry radiometry;
  /// DJI has not published the constant that makes its radiance and irradiance physical.
  bool is_relative = false;
  /// On level ground, by the light sensor, in such units that π × radiance / irradiance is reflectance.
  std::optional<double> irradiance;
  /// The share of it that comes from the sky.
  std::optional<double> diffuse_share;
  std::optional<FramePanel> panel;
};

/// Fails, without the file's name, on anything but a frame of a camera that limno knows.
RawFrame describe_frame(const FrameTags& tags);
RawFrame read_frame(const Path& path);

/// Each maker's part of that.
void describe_micasense(const FrameTags& tags, RawFrame& frame);
void describe_dji(const FrameTags& tags, RawFrame& frame);

/// From EXIF's "2024:05:31 14:10:00.5", as if in UTC.
Time parse_exif_time(std::string text);

}  // namespace limno
