#include "grading/parameter_map.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "grading/map_grader.hpp"
#include "mapping/map.hpp"
#include "options/table.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

/// "june_chla" is of chla.
std::string last_word(const Path& path) {
  const std::vector<std::string> words = words_of(path.stem().string());
  return words.empty() ? "" : words.back();
}

/// What a map's metadata says against a grade from it.
std::vector<Message> provenance_warnings(const RasterFile& file) {
  std::vector<Message> warnings;
  if (file.metadata("VERDICT") == "no_skill")
    warnings.push_back(
        message_at(Code::no_skill, file.name(), "its model has no skill, so a grade from it means nothing"));
  if (file.metadata("TESTED") == "no")
    warnings.push_back(message_at(Code::untested, file.name(), "its model is untested on a new flight, such as this"));
  if (file.metadata("EXTRAPOLATED") == "yes")
    warnings.push_back(
        message_at(Code::unlike_samples, file.name(), "it may have values for water that is unlike any sample"));
  return warnings;
}

Matrix read_all(const RasterFile& file, Window window) { return file.read(window, file.described().bands); }

}  // namespace

ParameterMap::ParameterMap(const Path& path) : file_(path, {}), grid_(Image(path, {}).grid()) {
  const std::vector<BandInfo>& bands = file_.described().bands;
  if (bands.size() != 1 || bands.front().wavelength_nm)
    fail_at(Code::wrong_file, file_.name(),
            "this is not a map of one parameter. Give the estimates that limno map wrote, such as chla.tif");
  if (file_.metadata("VERDICT") == "indicative")
    fail_at(Code::untested, file_.name(),
            "the map is indicative: its error was not measured on this water, so it can set no grade. That takes a "
            "model from at least ten samples");
  const std::string& description = bands.front().description;
  const Header header = read_header(description.empty() ? last_word(path) : description);
  if (header.role == Role::parameter) {
    quantity_ = quantity_named(std::string(header.parameter->name));
  } else {
    quantity_.name = description.empty() ? path.stem().string() : description;
  }
  const std::string unit = file_.unit() == "unknown" ? "" : file_.unit();
  quantity_.unit = unit;
  if (const Parameter* parameter = quantity_.parameter; parameter != nullptr && !parameter->unit.empty()) {
    const auto conversion = unit.empty() ? header.conversion : find_conversion(*parameter, unit);
    if (!conversion)
      fail_at(Code::unknown_unit, file_.name(),
              "the unit of its {} is {}. Declare it with {} when fitting, and map it again", quantity_.name,
              unit.empty() ? "unknown" : unit + ", which limno cannot convert", option::unit);
    if (unit.empty())
      warnings_.push_back(message_at(Code::unknown_unit, file_.name(),
                                     "it does not give its unit, which is taken to be {}", parameter->unit));
    conversion_ = *conversion;
  }
  const MapFiles files(path);
  for (const auto& [beside, opened] : {std::pair(files.interval, &interval_), {files.flags, &flags_}}) {
    if (!std::filesystem::exists(beside)) continue;
    const RasterFile& other = opened->emplace(beside, ImageOptions());
    if (other.whole().width != grid_.width || other.whole().height != grid_.height)
      fail_at(Code::mismatched_inputs, other.name(), "it is not on the grid of {}. Map it again", file_.name());
  }
  warnings_.append_range(provenance_warnings(file_));
}

std::vector<double> ParameterMap::converted(std::span<const float> values) const {
  std::vector<double> decimals = decimal_values(values);
  std::ranges::transform(decimals, decimals.begin(), conversion_);
  return decimals;
}

ParameterMap::Tile ParameterMap::read(Window window) const {
  Tile tile{.estimate = converted(read_all(file_, window).column(0)), .is_water = std::vector<bool>(window.size())};
  const Matrix bounds = interval_ ? read_all(*interval_, window) : Matrix();
  if (bounds.columns() == 2) {
    tile.lower = converted(bounds.column(0));
    tile.upper = converted(bounds.column(1));
  } else {
    tile.lower = tile.estimate;
    tile.upper = tile.estimate;
  }
  const Matrix flags = flags_ ? read_all(*flags_, window) : Matrix();
  for (std::size_t i = 0; i < window.size(); ++i) {
    const bool is_flagged_water = flags_ && std::isfinite(flags[i, 0]) && may_be_water(static_cast<Flags>(flags[i, 0]));
    tile.is_water[i] = is_flagged_water || std::isfinite(tile.estimate[i]);
  }
  return tile;
}

}  // namespace limno
