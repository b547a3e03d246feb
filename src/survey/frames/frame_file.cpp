#include "frames/frame_file.hpp"

#include <cpl_minixml.h>
#include <tiffio.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"

namespace limno {
namespace {

/// Ten times what any multispectral camera has.
constexpr std::size_t max_frame_pixels = 100'000'000;
constexpr std::uint32_t max_xmp_bytes = 1'000'000;

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

[[noreturn]] void fail_damaged() { fail(Code::damaged_file, "it is cut short or damaged"); }

Tiff open_tiff(const Path& path) {
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  // Not mapped into memory, since a card may be pulled out; and with its strips as they are.
  Tiff tiff(TIFFOpenExt(path.c_str(), "rmc", options.get()), TIFFClose);
  if (!tiff) fail_damaged();
  return tiff;
}

template <typename Value>
std::optional<Value> field(const Tiff& tiff, std::uint32_t tag) {
  Value value{};
  if (TIFFGetField(tiff.get(), tag, &value) != 1) return std::nullopt;  // NOLINT(*-vararg)
  return value;
}

/// A tag that has a count of its own.
template <typename Count, typename Value>
std::span<const Value> counted_field(const Tiff& tiff, std::uint32_t tag) {
  Count count = 0;
  const Value* values = nullptr;
  if (TIFFGetField(tiff.get(), tag, &count, &values) != 1) return {};  // NOLINT(*-vararg)
  return {values, count};
}

template <typename Value>
void copy_field(const Tiff& tiff, std::uint32_t tag, const std::string& name, FrameTags& tags) {
  if (const auto value = field<Value>(tiff, tag)) tags.set(name, fmt::format("{}", *value));
}

std::vector<const CPLXMLNode*> children_of(const CPLXMLNode& node) {
  std::vector<const CPLXMLNode*> children;
  for (const CPLXMLNode* child = node.psChild; child != nullptr; child = child->psNext) children.push_back(child);
  return children;
}

/// A property is an attribute, an element with text, or an element that holds a list.
std::string value_of(const CPLXMLNode& property) {
  const CPLXMLNode* list = CPLGetXMLNode(&property, "rdf:Seq");
  if (list == nullptr) return CPLGetXMLValue(&property, nullptr, "");
  std::vector<std::string> items;
  for (const CPLXMLNode* item : children_of(*list)) items.emplace_back(CPLGetXMLValue(item, nullptr, ""));
  return join(items, ",");
}

void add_xmp(std::string_view packet, FrameTags& tags) {
  constexpr std::string_view closing = "</rdf:RDF>";
  const std::size_t start = packet.find("<rdf:RDF");
  const std::size_t end = packet.rfind(closing);
  if (packet.size() > max_xmp_bytes || start == std::string_view::npos || end == std::string_view::npos || end < start)
    return;
  start_gdal();
  const CPLXMLTreeCloser tree(
      CPLParseXMLString(std::string(packet.substr(start, end + closing.size() - start)).c_str()));
  static_cast<void>(take_gdal_failure());
  if (!tree) fail_damaged();
  for (const CPLXMLNode* description : children_of(*tree)) {
    for (const CPLXMLNode* property : children_of(*description)) tags.set(property->pszValue, value_of(*property));
  }
}

void add_exif(const Tiff& tiff, FrameTags& tags) {
  copy_field<const char*>(tiff, EXIFTAG_DATETIMEORIGINAL, "DateTime", tags);
  copy_field<const char*>(tiff, EXIFTAG_SUBSECTIME, "SubSecTime", tags);
  copy_field<float>(tiff, EXIFTAG_EXPOSURETIME, "ExposureTime", tags);
  copy_field<float>(tiff, EXIFTAG_FOCALPLANEXRESOLUTION, "FocalPlaneXResolution", tags);
  copy_field<std::uint32_t>(tiff, EXIFTAG_ISOSPEED, "ISOSpeed", tags);
}

void add_gps(const Tiff& tiff, FrameTags& tags) {
  const auto add_angle = [&](std::uint32_t tag, std::uint32_t side_tag, char negative, const std::string& name) {
    const auto parts = field<const double*>(tiff, tag);
    const auto side = field<const char*>(tiff, side_tag);
    if (!parts || !side) return;
    const double degrees = (*parts)[0] + (*parts)[1] / 60 + (*parts)[2] / 3600;
    tags.set(name, fmt::format("{}", **side == negative ? -degrees : degrees));
  };
  add_angle(GPSTAG_LATITUDE, GPSTAG_LATITUDEREF, 'S', "GPSLatitude");
  add_angle(GPSTAG_LONGITUDE, GPSTAG_LONGITUDEREF, 'W', "GPSLongitude");
  const bool is_below_sea = field<std::uint8_t>(tiff, GPSTAG_ALTITUDEREF) == 1;
  if (const auto altitude = field<double>(tiff, GPSTAG_ALTITUDE))
    tags.set("GPSAltitude", fmt::format("{}", is_below_sea ? -*altitude : *altitude));
}

Window size_of(const Tiff& tiff) {
  const std::size_t width = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH).value_or(0);
  const std::size_t height = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH).value_or(0);
  if (width == 0 || height == 0) fail_damaged();
  if (width * height > max_frame_pixels)
    fail(Code::over_limit, "it has over {} pixels, which is the limit for a frame", max_frame_pixels);
  return {0, 0, static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace

std::string FrameTags::text(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

std::vector<double> FrameTags::numbers(const std::string& name, std::size_t fewest) const {
  // DJI puts a date and a semicolon before some lists.
  const std::string whole = text(name);
  std::vector<double> values;
  for (const std::string& item : split(std::string_view(whole).substr(whole.find(';') + 1), ',')) {
    const auto value = parse_double(item.starts_with('+') ? item.substr(1) : item);
    if (!value) break;
    values.push_back(*value);
  }
  if (values.size() < fewest) fail(Code::damaged_file, "its tag {} is missing or damaged", name);
  return values;
}

std::optional<double> FrameTags::optional_number(const std::string& name) const {
  const std::vector<double> values = numbers(name, 0);
  if (values.empty()) return std::nullopt;
  return values.front();
}

FrameTags read_frame_tags(const Path& path) {
  const Tiff tiff = open_tiff(path);
  FrameTags tags;
  const Window size = size_of(tiff);
  tags.set("ImageSize", fmt::format("{},{}", size.width, size.height));
  copy_field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, "BitsPerSample", tags);
  copy_field<const char*>(tiff, TIFFTAG_MAKE, "Make", tags);
  copy_field<const char*>(tiff, TIFFTAG_MODEL, "Model", tags);
  copy_field<const char*>(tiff, TIFFTAG_SOFTWARE, "Software", tags);
  copy_field<const char*>(tiff, TIFFTAG_DATETIME, "DateTime", tags);
  if (const auto black = counted_field<std::uint16_t, float>(tiff, TIFFTAG_BLACKLEVEL); !black.empty())
    tags.set("BlackLevel",
             fmt::format("{}", std::accumulate(black.begin(), black.end(), 0.0) / static_cast<double>(black.size())));
  const auto packet = counted_field<std::uint32_t, char>(tiff, TIFFTAG_XMLPACKET);
  add_xmp({packet.data(), packet.size()}, tags);

  const std::uintmax_t bytes = std::filesystem::file_size(path);
  for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff.get()); ++strip) {
    if (TIFFGetStrileOffset(tiff.get(), strip) + TIFFGetStrileByteCount(tiff.get(), strip) > bytes) fail_damaged();
  }
  const auto exif = field<toff_t>(tiff, TIFFTAG_EXIFIFD);
  const auto gps = field<toff_t>(tiff, TIFFTAG_GPSIFD);
  if (exif && TIFFReadEXIFDirectory(tiff.get(), *exif) == 1) add_exif(tiff, tags);
  if (gps && TIFFReadGPSDirectory(tiff.get(), *gps) == 1) add_gps(tiff, tags);
  return tags;
}

Counts read_counts(const Path& path) {
  const Tiff tiff = open_tiff(path);
  const int bits = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE).value_or(1);
  if ((bits != 8 && bits != 16) || field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL).value_or(1) != 1 ||
      TIFFIsTiled(tiff.get()) != 0)
    fail(Code::wrong_file, "it is not one band of 8 or 16 bits, as the camera writes it");
  Counts counts{.window = size_of(tiff)};
  counts.values.resize(counts.window.size());
  const std::span bytes =
      std::as_writable_bytes(std::span(counts.values)).first(counts.values.size() * static_cast<std::size_t>(bits / 8));
  std::size_t done = 0;
  for (std::uint32_t strip = 0; done < bytes.size(); ++strip) {
    const tmsize_t read =
        TIFFReadEncodedStrip(tiff.get(), strip, &bytes[done], static_cast<tmsize_t>(bytes.size() - done));
    if (read <= 0) fail_damaged();
    done += static_cast<std::size_t>(read);
  }
  // From the end, so that no byte is overwritten before it is widened.
  for (std::size_t i = bytes.size(); bits == 8 && i-- > 0;) counts.values[i] = std::to_integer<std::uint16_t>(bytes[i]);
  return counts;
}

}  // namespace limno
